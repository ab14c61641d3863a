"""The topics that updates have added. Each takes the texts that are nearer to its centre than to any other."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxtopics.features.documents import Documents
from jaxtopics.features.featurizer import Featurizer
from jaxtopics.topics.reach import blocks

SHARPNESS = 8.0  # turns a difference of cosines into one of log-weights, about as decided as the networks'


class Additions(NamedTuple):
    """The last base topics before any split's, in the order of their coming."""

    centres: Float[np.ndarray, "added features"]  # unit vectors, among `Featurizer.directions`
    rivals: Float[np.ndarray, "centres features"]  # those of the fit's own topics
    latest: int  # how many of them the last update added

    def compare(
        self, featurizer: Featurizer, documents: Documents
    ) -> tuple[Float[np.ndarray, "rows added"], Float[np.ndarray, " rows"]]:
        """Compare some texts with the centres.

        Args:
            featurizer: The model's.
            documents: With their embeddings, if it reads any.

        Returns:
            Margins, as [rows, added], which are above 0 where a row is nearer to an added topic than to any of the
            fit's; and each row's cosine to the nearest added one.
        """
        margins = np.full((len(documents.texts), len(self.centres)), -SHARPNESS, np.float32)
        nearest = np.zeros(len(margins))
        for rows in blocks(documents.usable):
            directions = featurizer.directions(documents.narrowed(self.centres.shape[1]), rows).astype(float)
            cosines = directions @ self.centres.T
            margins[rows] = SHARPNESS * (cosines - (directions @ self.rivals.T).max(axis=1, keepdims=True))
            nearest[rows] = cosines.max(axis=1)
        return margins, nearest
