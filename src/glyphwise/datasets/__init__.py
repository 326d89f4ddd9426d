"""Labelled samples, loaded from the forms in which people keep them."""

from glyphwise.datasets.class_folders import save_class_folders
from glyphwise.datasets.dataset import Dataset, Kind
from glyphwise.datasets.folder_names import folder_to_label, label_to_folder
from glyphwise.datasets.kinds import sample_kind
from glyphwise.datasets.loading import load_dataset

__all__ = [
    "Dataset",
    "Kind",
    "folder_to_label",
    "label_to_folder",
    "load_dataset",
    "sample_kind",
    "save_class_folders",
]
