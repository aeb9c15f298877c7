"""What `sightword train` runs, with the meter on its steps. It stops at the BLEU asked for, if any."""

from pathlib import Path

import torch

from benchmarks.workers.training_meter import Meter, TrainingJob, Translations
from benchmarks.workers.translation_job import read_job
from sightword.data.corpora import read_split
from sightword.metrics.scores import bleu
from sightword.model.saving import Model
from sightword.model.subwords import Subwords
from sightword.runtime.tuning import reuse_freed_memory
from sightword.search.beam import beam_search
from sightword.training import loop
from sightword.training.batches import Batch
from sightword.training.corpus import Corpus
from sightword.training.recipe import recipe_from
from sightword.training.stepper import Stepper


class Validation:
    def __init__(self, job: TrainingJob, data: Path) -> None:
        self.beam = job.beam
        self.vocabulary = Subwords.read(Path(job.folder))
        lines = Path(job.folder, "valid.en").read_text().splitlines()
        self.sources = [[*map(int, line.split()), self.vocabulary.end] for line in lines]
        self.references = [example.reference for example in read_split(data, "val", "en", "de")[: len(lines)]]
        self.bleu = 0.0

    def translate(self, stepper: Stepper) -> Translations:
        model = Model(stepper.objective.eval().network, self.vocabulary, "en", "de", "training")
        translations = [list(found[0].tokens) for found in beam_search(model, self.sources, beam=self.beam)]
        self.bleu = bleu(list(map(self.vocabulary.decode, translations)), [self.references], "de")
        return translations


def main() -> None:
    given = read_job()
    data, target_bleu = Path(given.pop("data")), given.pop("target_bleu")
    job = TrainingJob(**given)
    meter, validation, step = Meter(job), Validation(job, data), Stepper.step

    def metered_step(stepper: Stepper, batch: Batch, rate: float) -> None:
        step(stepper, batch, rate)
        meter.step(int(batch.translation.weights.count_nonzero()), lambda: validation.translate(stepper))
        if validation.bleu >= target_bleu:
            meter.finish()

    Stepper.step = metered_step
    # The meter validates, off the clock, so the run's own validation is cut to a line and stops nothing.
    recipe = recipe_from(job.settings | {"data.validation_lines": 1, "training.patience": 10**6})
    reuse_freed_memory()
    loop.train(recipe, Corpus.read(data, "en", "de", recipe), Path(job.folder, "run"), torch.device("cpu"))
    meter.finish()


if __name__ == "__main__":
    main()
