"""The pages on which people play. Each says for itself who may open it."""

from fastapi import APIRouter

from api.pages.play import inviting, playing, starting

router = APIRouter()
# `/play/invitations` must come before `/play/{job_id}`.
for each in (starting, inviting, playing):
    router.include_router(each.router)
