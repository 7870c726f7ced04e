"""The materials of Dosta et al.'s three cases, and the curves that other programs give for them."""

from typing import Any

from flows import Table, read_table
from published import sample

POISSON = 0.2
MATERIALS = {
    "M1": {"young": 1e9, "density": 2500},
    "M2": {"young": 5e8, "density": 2000},
    "steel": {"young": 2.1e11, "density": 7200},
}
SURFACES = {  # restitution and friction
    ("M1", "M1"): (0.5, 0.3),
    ("M1", "M2"): (0.45, 0.2),
    ("M1", "steel"): (0.4, 0.2),
    ("M2", "M2"): (0.4, 0.4),
    ("M2", "steel"): (0.4, 0.2),
    ("steel", "steel"): (0.6, 0.5),
}
PEER_STYLES = {"LIGGGHTS": "--", "MUSEN": ":"}
CREDIT = (
    "Case: Dosta et al., Comput. Phys. Commun. 296, 109066 (2024).\nGrey: reruns from peclet-examples (MIT licence)."
)


def surface(one: str, other: str) -> dict[str, float]:
    restitution, friction = SURFACES.get((one, other)) or SURFACES[other, one]
    return {"restitution": restitution, "friction": friction}


def dosta_scene(solver: str, soft_dt: float, **keys: object) -> dict[str, Any]:
    return {
        "dt": soft_dt if solver == "force" else "auto",
        "materials": {name: {**own, "poisson": POISSON, **surface(name, name)} for name, own in MATERIALS.items()},
        "pairs": [{"between": pair, **surface(*pair)} for pair in SURFACES if pair[0] != pair[1]],
        **keys,
    }


def steel_mesh(name: str) -> dict[str, Any]:
    return {"name": name, "mesh": str(sample(f"dosta/{name}.stl")), "scale": 1, "material": "steel"}


def peer_curve(case: str, peer: str) -> Table:
    return read_table(sample(f"dosta/ref_{case}_{peer.lower()}.csv"))


def draw_peers(axes: Any, case: str, column: str, peers: tuple[str, ...] = tuple(PEER_STYLES)) -> None:
    for peer in peers:
        curve = peer_curve(case, peer)
        axes.plot(curve["t"], curve[column], PEER_STYLES[peer], color="0.4", label=peer)
    axes.figure.supxlabel(CREDIT, fontsize="x-small")
