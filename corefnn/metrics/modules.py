"""The metrics as torchmetrics classes. Their one state is a sum, so uneven shards give exact results."""

from typing import Any, ClassVar

from corefnn.errors import needing_full_install
from corefnn.metrics.alignment import Scorable
from corefnn.metrics.counts import DEFAULT, SIZE, Counts, Settings, report
from corefnn.metrics.scoring import count

with needing_full_install():
    import torch
    from torch import Tensor
    from torchmetrics import Metric

__all__ = ["BLANC", "LEA", "MUC", "BCubed", "CEAFe", "CEAFm", "CoNLL", "CorefScores", "MentionF1"]


class _Counting(Metric):
    is_differentiable = False
    higher_is_better = True
    full_state_update = False
    counts: Tensor

    def __init__(self, settings: Settings = DEFAULT, **kwargs: Any) -> None:
        """Start with no documents.

        Args:
            settings: How mentions are matched, and which are scored.
            **kwargs: Those of ``torchmetrics.Metric``.
        """
        super().__init__(**kwargs)
        self.settings = settings
        self.add_state("counts", torch.zeros(SIZE, dtype=torch.float64), dist_reduce_fx="sum")

    def update(self, key: Scorable, response: Scorable) -> None:
        """Add one document.

        Args:
            key: An annotated document.
            response: A document or a `Result` of the same text.
        """
        self.counts = self.counts + self.counts.new_tensor(count(key, response, self.settings).array)

    def _report(self) -> dict[str, Any]:
        def tensors(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: tensors(each) for name, each in value.items()}
            return self.counts.new_tensor(value)

        return tensors(report(Counts(self.counts.cpu().numpy()), self.settings))


class CorefScores(_Counting):
    """The whole report of `corefnn.metrics.report`, its numbers as tensors."""

    def compute(self) -> dict[str, Any]:
        return self._report()


class CoNLL(_Counting):
    """The mean F1 of MUC, B³ and CEAF-e, in percent."""

    def compute(self) -> Tensor:
        return self._report()["conll"]


class _Single(_Counting):
    name: ClassVar[str]

    def compute(self) -> dict[str, Tensor]:
        """``recall``, ``precision`` and ``f1``, in percent."""
        return self._report()[self.name]


class MUC(_Single):
    """Links of spanning trees (Vilain et al., 1995)."""

    name = "muc"


class BCubed(_Single):
    """Each mention's share of its entity (Bagga and Baldwin, 1998)."""

    name = "bcub"


class CEAFm(_Single):
    """The best pairing of entities, counted in mentions (Luo, 2005)."""

    name = "ceafm"


class CEAFe(_Single):
    """The best pairing of entities, counted in entities (Luo, 2005)."""

    name = "ceafe"


class BLANC(_Single):
    """The mean over links and non-links (Luo et al., 2014)."""

    name = "blanc"


class LEA(_Single):
    """Links, weighted by their entity's size (Moosavi and Strube, 2016)."""

    name = "lea"


class MentionF1(_Single):
    """Mentions found, whatever their entity."""

    name = "mentions"
