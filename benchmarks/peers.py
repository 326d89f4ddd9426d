"""What people would otherwise train on MNIST. Both take (n, 28, 28) uint8 images, ink high."""

import numpy as np
import torch
from joblib import Parallel, cpu_count, delayed
from skimage.feature import hog
from sklearnex.svm import SVC
from torch import nn


class SmallCNN:
    """Three convolutions and a dense layer, all with batch norm; AdamW, one cycle, two epochs."""

    name = "Small CNN (PyTorch), 2 epochs"

    def fit(self, images, labels, epochs=2, batch=128):
        torch.manual_seed(0)
        self.classes, targets = np.unique(labels, return_inverse=True)
        inputs, targets = torch.from_numpy(images), torch.from_numpy(targets)

        def convolution(before, after, size):
            return nn.Conv2d(before, after, size, bias=False), nn.BatchNorm2d(after), nn.ReLU()

        # Channels last is the faster layout on a CPU.
        self.network = nn.Sequential(
            *(*convolution(1, 16, 5), nn.MaxPool2d(2)),
            *(*convolution(16, 32, 3), *convolution(32, 32, 3), nn.MaxPool2d(2)),
            *(nn.Flatten(), nn.Linear(512, 128), nn.BatchNorm1d(128), nn.ReLU()),
            nn.Linear(128, len(self.classes)),
        ).to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(self.network.parameters())
        steps = epochs * -(-len(images) // batch)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=steps)
        for _ in range(epochs):
            for chosen in torch.randperm(len(images)).split(batch):
                optimiser.zero_grad()
                scores = self.network(inputs[chosen, None] / 255)
                nn.functional.cross_entropy(scores, targets[chosen]).backward()
                optimiser.step()
                schedule.step()
        return self

    @torch.inference_mode()
    def predict(self, images):
        self.network.eval()
        batches = torch.from_numpy(images).split(128)
        best = [self.network(batch[:, None] / 255).argmax(dim=1) for batch in batches]
        return self.classes[torch.cat(best).numpy()]


class HogSVC:
    """scikit-image's HOG in a process for each core, and an RBF SVM."""

    name = "HOG + SVC (scikit-learn-intelex)"

    def fit(self, images, labels):
        self.classes, targets = np.unique(labels, return_inverse=True)
        self.svc = SVC(C=10).fit(_describe(images), targets)
        return self

    def predict(self, images):
        return self.classes[self.svc.predict(_describe(images))]


def _describe(images):
    parts = np.array_split(images, cpu_count())
    return np.concatenate(Parallel(cpu_count())(delayed(_hog)(part) for part in parts))


def _hog(images):
    return np.float32(
        [hog(image, pixels_per_cell=(7, 7), cells_per_block=(2, 2)) for image in images]
    )
