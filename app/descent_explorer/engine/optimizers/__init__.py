"""Update rules. To add one, subclass `Rule` and list it in METHODS."""

from descent_explorer.engine.optimizers.adaptive import Adagrad, Adam, AdamW, RMSprop
from descent_explorer.engine.optimizers.base import Method
from descent_explorer.engine.optimizers.linear import Momentum, Nesterov, Plain
from descent_explorer.engine.optimizers.searching import LineSearch, Newton

METHODS: dict[str, type[Method]] = {
    "gd": Plain,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RMSprop,
    "adam": Adam,
    "adamw": AdamW,
    "newton": Newton,
    "line_search": LineSearch,
}
