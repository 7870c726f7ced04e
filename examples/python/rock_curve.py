"""Plots stress against strain from a run of rock.yaml: prill run rock.yaml --out rock; python rock_curve.py rock"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

RADIUS, HEIGHT, SPEED = 0.01, 0.04, 0.2  # of the core, and of the upper platen

rows = np.genfromtxt(Path(sys.argv[1], "stats.csv"), delimiter=",", names=True)
strain = 100 * SPEED * rows["time"] / HEIGHT
stress = rows["top_fz"] / (np.pi * RADIUS**2) / 1e6
print(f"the core bears {stress.max():.1f} MPa, at a strain of {strain[stress.argmax()]:.2f}%")

figure, axes = plt.subplots(figsize=(6, 4.5), layout="constrained")
axes.plot(strain, stress, color="tab:blue")
axes.set_xlabel("axial strain, %")
axes.set_ylabel("axial stress, MPa", color="tab:blue")
breaks = axes.twinx()
breaks.plot(strain, rows["broken_bonds"], color="tab:red", linestyle="--")
breaks.set_ylabel("broken bonds", color="tab:red")
figure.savefig("rock_curve.png", dpi=120)
