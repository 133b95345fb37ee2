from clipwell.celery import app, queue_if_possible
from videos import files, jobs, processing, resumable
from videos.models import Job


@app.task
def transcode(video_id: int) -> None:
    if processing.process(video_id, Job.Step.PLAYABLE):
        queue_if_possible(add_renditions, video_id)


@app.task
def add_renditions(video_id: int) -> None:
    processing.process(video_id, Job.Step.RENDITIONS)


@app.task
def sweep_transcodes() -> None:
    for job in jobs.reclaim_stalled():
        announce(job)


@app.task
def expire_uploads() -> None:
    resumable.delete_expired()
    files.delete_old_scratch()


def announce(job: Job) -> None:
    """Tell the workers of a job that waits in SQL."""
    queue_if_possible(transcode if job.step == Job.Step.PLAYABLE else add_renditions, job.video_id)
