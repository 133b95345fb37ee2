from clipwell.celery import app
from videos import processing


@app.task
def transcode(video_id: int) -> None:
    processing.process(video_id)


@app.task
def sweep_transcodes() -> None:
    for video_id in processing.reclaim_stalled():
        transcode.delay(video_id)
