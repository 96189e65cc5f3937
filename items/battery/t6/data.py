"""Facts copied from data packages and frozen, since a released form may never change.

A test checks every row against periodictable, pycountry and unicodedata.
"""


def _rows(table: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(row.strip().split("|")) for row in table.split(";") if row.strip())


# Symbol and name, in order of atomic number.
ELEMENTS = _rows("""
H|hydrogen; He|helium; Li|lithium; Be|beryllium; B|boron; C|carbon; N|nitrogen; O|oxygen; F|fluorine;
Ne|neon; Na|sodium; Mg|magnesium; Al|aluminum; Si|silicon; P|phosphorus; S|sulfur; Cl|chlorine; Ar|argon;
K|potassium; Ca|calcium; Sc|scandium; Ti|titanium; V|vanadium; Cr|chromium; Mn|manganese; Fe|iron; Co|cobalt;
Ni|nickel; Cu|copper; Zn|zinc; Ga|gallium; Ge|germanium; As|arsenic; Se|selenium; Br|bromine; Kr|krypton;
Rb|rubidium; Sr|strontium; Y|yttrium; Zr|zirconium; Nb|niobium; Mo|molybdenum; Tc|technetium; Ru|ruthenium;
Rh|rhodium; Pd|palladium; Ag|silver; Cd|cadmium; In|indium; Sn|tin; Sb|antimony; Te|tellurium; I|iodine;
Xe|xenon; Cs|cesium; Ba|barium; La|lanthanum; Ce|cerium; Pr|praseodymium; Nd|neodymium; Pm|promethium;
Sm|samarium; Eu|europium; Gd|gadolinium; Tb|terbium; Dy|dysprosium; Ho|holmium; Er|erbium; Tm|thulium;
Yb|ytterbium; Lu|lutetium; Hf|hafnium; Ta|tantalum; W|tungsten; Re|rhenium; Os|osmium; Ir|iridium;
Pt|platinum; Au|gold; Hg|mercury; Tl|thallium; Pb|lead; Bi|bismuth; Po|polonium; At|astatine; Rn|radon;
Fr|francium; Ra|radium; Ac|actinium; Th|thorium; Pa|protactinium; U|uranium; Np|neptunium; Pu|plutonium;
Am|americium; Cm|curium; Bk|berkelium; Cf|californium; Es|einsteinium; Fm|fermium; Md|mendelevium;
No|nobelium; Lr|lawrencium;
""")

# Symbol and standard atomic weight.
ATOMIC_WEIGHTS = _rows("""
C|12.011; H|1.008; Br|79.904; Cl|35.450; F|18.998; N|14.007; O|15.999; P|30.974; S|32.060;
""")

# Atomic number, mass number and atomic mass, of nuclides measured to better than 0.00002 u.
ISOTOPES = _rows("""
34|72|71.92714; 34|84|83.91847; 35|77|76.92138; 35|83|82.91518; 36|76|75.92591; 36|88|87.91445;
37|83|82.91511; 37|89|88.91228; 38|82|81.91840; 38|90|89.90773; 39|87|86.91088; 39|91|90.90730;
40|88|87.91022; 40|98|97.91274; 41|91|90.90699; 41|95|94.90683; 42|90|89.91393; 42|102|101.91029;
44|94|93.91134; 44|106|105.90733; 45|101|100.90616; 45|105|104.90569; 46|100|99.90852; 46|112|111.90733;
47|105|104.90653; 47|111|110.90530; 48|104|103.90986; 49|111|110.90511; 49|117|116.90452; 50|110|109.90784;
50|126|125.90766; 51|119|118.90394; 51|125|124.90525; 52|132|131.90855; 53|125|124.90463; 53|129|128.90498;
54|122|121.90837; 54|138|137.91415; 55|131|130.90547; 55|135|134.90598; 56|128|127.90835; 56|140|139.91061;
57|141|140.91097; 58|144|143.91365; 59|139|138.90893; 59|143|142.91082; 60|140|139.90955; 62|142|141.91521;
62|156|155.92554; 63|149|148.91794; 63|155|154.92290; 64|150|149.91866; 64|162|161.93099; 65|157|156.92403;
65|161|160.92758; 66|154|153.92443; 66|166|165.93281; 67|163|162.92874; 67|167|166.93314; 68|172|171.93936;
69|167|166.93286; 69|171|170.93644; 70|166|165.93388; 70|178|177.94667; 71|173|172.93894; 71|178|177.94596;
72|182|181.95056; 73|183|182.95138; 74|178|177.94589; 74|188|187.95849; 75|183|182.95082; 75|189|188.95923;
76|194|193.96518; 77|189|188.95872; 77|195|194.96598; 78|188|187.95940; 79|195|194.96504; 79|199|198.96877;
80|194|193.96545;
""")

# One-letter code, and the carbon and hydrogen atoms of the uncharged residue within a chain.
# Cysteine is left out, as periodictable gives it without its thiol hydrogen.
RESIDUES = _rows("""
A|3|5; D|4|5; E|5|7; F|9|9; G|2|3; H|6|7; I|6|11; K|6|12; L|6|11; M|5|9; N|4|6; P|5|7; Q|5|8; R|6|12;
S|3|5; T|4|7; V|5|9; W|11|10; Y|9|9;
""")

# Name, and the alpha-3 and numeric codes of ISO 3166-1.
COUNTRIES = _rows("""
Albania|ALB|008; Algeria|DZA|012; Angola|AGO|024; Armenia|ARM|051; Austria|AUT|040; Azerbaijan|AZE|031;
Bahrain|BHR|048; Bangladesh|BGD|050; Barbados|BRB|052; Belgium|BEL|056; Belize|BLZ|084; Benin|BEN|204;
Bhutan|BTN|064; Botswana|BWA|072; Bulgaria|BGR|100; Burkina Faso|BFA|854; Burundi|BDI|108; Cambodia|KHM|116;
Cameroon|CMR|120; Chad|TCD|148; Chile|CHL|152; Colombia|COL|170; Comoros|COM|174; Costa Rica|CRI|188;
Croatia|HRV|191; Cyprus|CYP|196; Denmark|DNK|208; Djibouti|DJI|262; Ecuador|ECU|218; El Salvador|SLV|222;
Eritrea|ERI|232; Estonia|EST|233; Fiji|FJI|242; Finland|FIN|246; Gabon|GAB|266; Ghana|GHA|288;
Grenada|GRD|308; Guatemala|GTM|320; Guyana|GUY|328; Haiti|HTI|332; Honduras|HND|340; Hungary|HUN|348;
Iceland|ISL|352; Indonesia|IDN|360; Iraq|IRQ|368; Jamaica|JAM|388; Jordan|JOR|400; Kazakhstan|KAZ|398;
Kenya|KEN|404; Kiribati|KIR|296; Kuwait|KWT|414; Kyrgyzstan|KGZ|417; Latvia|LVA|428; Lebanon|LBN|422;
Lesotho|LSO|426; Liberia|LBR|430; Lithuania|LTU|440; Madagascar|MDG|450; Malawi|MWI|454; Malaysia|MYS|458;
Maldives|MDV|462; Mali|MLI|466; Malta|MLT|470; Mauritania|MRT|478; Mauritius|MUS|480; Mongolia|MNG|496;
Mozambique|MOZ|508; Namibia|NAM|516; Nepal|NPL|524; Nicaragua|NIC|558; Niger|NER|562; Oman|OMN|512;
Palau|PLW|585; Panama|PAN|591; Paraguay|PRY|600; Peru|PER|604; Qatar|QAT|634; Rwanda|RWA|646; Samoa|WSM|882;
Senegal|SEN|686; Seychelles|SYC|690; Sierra Leone|SLE|694; Slovenia|SVN|705; Somalia|SOM|706;
Sri Lanka|LKA|144; Suriname|SUR|740; Tajikistan|TJK|762; Togo|TGO|768; Tonga|TON|776; Tunisia|TUN|788;
Turkmenistan|TKM|795; Tuvalu|TUV|798; Uganda|UGA|800; Uruguay|URY|858; Uzbekistan|UZB|860; Vanuatu|VUT|548;
Zambia|ZMB|894; Zimbabwe|ZWE|716;
""")

# Code in ISO 3166-2, and name.
PROVINCES = _rows("""
JP-02|Aomori; JP-04|Miyagi; JP-10|Gunma; JP-11|Saitama; JP-15|Niigata; JP-17|Ishikawa; JP-21|Gifu;
JP-23|Aichi; JP-25|Shiga; JP-26|Kyoto; JP-30|Wakayama; JP-33|Okayama; JP-34|Hiroshima; JP-36|Tokushima;
JP-37|Kagawa; JP-38|Ehime; JP-40|Fukuoka; JP-44|Oita; JP-45|Miyazaki; JP-46|Kagoshima; TR-02|Adıyaman;
TR-03|Afyonkarahisar; TR-04|Ağrı; TR-19|Çorum; TR-20|Denizli; TR-21|Diyarbakır; TR-25|Erzurum; TR-28|Giresun;
TR-31|Hatay; TR-32|Isparta; TR-35|İzmir; TR-36|Kars; TR-37|Kastamonu; TR-38|Kayseri; TR-44|Malatya;
TR-45|Manisa; TR-49|Muş; TR-51|Niğde; TR-53|Rize; TR-64|Uşak; TR-67|Zonguldak; TR-71|Kırıkkale; TR-74|Bartın;
TR-77|Yalova; TR-78|Karabük;
""")

# The same, where few sources repeat the codes.
OBSCURE_PROVINCES = _rows("""
SI-007|Brda; SI-008|Brezovica; SI-011|Celje; SI-012|Cerklje na Gorenjskem; SI-015|Črenšovci;
SI-022|Dol pri Ljubljani; SI-034|Hrastnik; SI-036|Idrija; SI-053|Kranjska Gora; SI-062|Ljubno;
SI-073|Metlika; SI-085|Novo Mesto; SI-092|Podčetrtek; SI-104|Ribnica; SI-106|Rogaška Slatina; SI-111|Sežana;
SI-119|Šentjernej; SI-122|Škofja Loka; SI-125|Šmartno ob Paki; SI-129|Trbovlje; SI-131|Tržič; SI-139|Vojnik;
SI-140|Vrhnika; SI-143|Zavrč; SI-144|Zreče; SI-148|Benedikt; SI-157|Dolenjske Toplice; SI-162|Horjul;
SI-171|Oplotnica; SI-186|Trzin; SI-190|Žalec; SI-194|Šmartno pri Litiji; SI-196|Cirkulane;
SI-205|Sveti Tomaž; SI-213|Ankaran; TH-13|Pathum Thani; TH-15|Ang Thong; TH-16|Lop Buri; TH-20|Chon Buri;
TH-22|Chanthaburi; TH-24|Chachoengsao; TH-31|Buri Ram; TH-33|Si Sa Ket; TH-35|Yasothon; TH-36|Chaiyaphum;
TH-41|Udon Thani; TH-42|Loei; TH-45|Roi Et; TH-46|Kalasin; TH-48|Nakhon Phanom; TH-49|Mukdahan;
TH-61|Uthai Thani; TH-62|Kamphaeng Phet; TH-64|Sukhothai; TH-65|Phitsanulok; TH-71|Kanchanaburi;
TH-75|Samut Songkhram; TH-76|Phetchaburi; TH-82|Phangnga; TH-90|Songkhla;
""")

# Code point and name, which Unicode promises never to change.
CHARACTERS = _rows("""
A01C|YI SYLLABLE BIE; A07E|YI SYLLABLE NBAX; A098|YI SYLLABLE HMAT; A144|YI SYLLABLE DDOT;
A14C|YI SYLLABLE DDUX; A19F|YI SYLLABLE HLAX; A1FE|YI SYLLABLE KIEP; A224|YI SYLLABLE GGO;
A250|YI SYLLABLE HXA; A339|YI SYLLABLE SSEX; A506|VAI SYLLABLE BHEE; A51B|VAI SYLLABLE JEE;
A531|VAI SYLLABLE FI; A544|VAI SYLLABLE NGGI; A571|VAI SYLLABLE OO; A58E|VAI SYLLABLE YOO;
A596|VAI SYLLABLE UN; A59B|VAI SYLLABLE PU; A5C8|VAI SYLLABLE GBON; A5F3|VAI SYLLABLE TE;
1407|CANADIAN SYLLABICS Y-CREE OO; 145C|CANADIAN SYLLABICS WEST-CREE TWII; 1466|CANADIAN SYLLABICS T;
1512|CANADIAN SYLLABICS SHII; 151E|CANADIAN SYLLABICS WEST-CREE SHWO; 1522|CANADIAN SYLLABICS WEST-CREE SHWA;
1548|CANADIAN SYLLABICS RO; 154A|CANADIAN SYLLABICS WEST-CREE LO; 1602|CANADIAN SYLLABICS CARRIER NU;
1667|CANADIAN SYLLABICS CARRIER TTSU; A6A5|BAMUM LETTER REE; A6B2|BAMUM LETTER NJAEM; A6C2|BAMUM LETTER YA;
A6C3|BAMUM LETTER NSHA; A6CA|BAMUM LETTER PEE; A6CE|BAMUM LETTER MI; A6CF|BAMUM LETTER NI;
A6D5|BAMUM LETTER NGA; A6D9|BAMUM LETTER FOM; A6DC|BAMUM LETTER LI; 12093|CUNEIFORM SIGN E2 TIMES U;
1209D|CUNEIFORM SIGN EN SQUARED; 12118|CUNEIFORM SIGN GU2; 12210|CUNEIFORM SIGN LU2 TIMES TUG2;
1222E|CUNEIFORM SIGN MUG; 12238|CUNEIFORM SIGN MUSH CROSSING MUSH; 122A7|CUNEIFORM SIGN SAG OVER SAG;
122D4|CUNEIFORM SIGN SHIR TENU; 122E4|CUNEIFORM SIGN SUD; 1233D|CUNEIFORM SIGN URU TIMES GAL;
1E809|MENDE KIKAKUI SYLLABLE M005 WA; 1E849|MENDE KIKAKUI SYLLABLE M104 TOO;
1E866|MENDE KIKAKUI SYLLABLE M117 NEN; 1E879|MENDE KIKAKUI SYLLABLE M082 NGGU;
1E88D|MENDE KIKAKUI SYLLABLE M099 PA; 1E898|MENDE KIKAKUI SYLLABLE M072 MBE;
1E8A4|MENDE KIKAKUI SYLLABLE M112 KPOO; 1E8A7|MENDE KIKAKUI SYLLABLE M056 GBA;
1E8AC|MENDE KIKAKUI SYLLABLE M070 GBO; 1E8AE|MENDE KIKAKUI SYLLABLE M123 NDI;
""")
