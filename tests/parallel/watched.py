"""A plugin with a stand-in engine that tells where it runs, and can be made to wait."""

import os
import time
from pathlib import Path

from corefnn.engine import register
from corefnn.support.files import cache_folder
from tests.stand_in import StandIn


@register("watched")
def load(folder, device):
    return Watched(Path(folder), on_gpu=device == "cuda")


class Watched(StandIn):
    """Logs its batches beside its checkpoint, and waits at the word "Wait" while a file named ``hold`` is there."""

    def __init__(self, folder, *, on_gpu):
        self.folder, self.on_gpu = folder, on_gpu

    def resolve(self, requests):
        with (self.folder / "batches").open("a") as log:
            print(os.getpid(), len(requests), cache_folder(), file=log)
        while any("Wait" in request.document.text for request in requests) and (self.folder / "hold").exists():
            (self.folder / "waiting").touch()
            time.sleep(0.02)
        return super().resolve(requests)
