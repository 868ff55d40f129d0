"""Whether a student's own program is right: known programs are run until one prints what hers printed.

In the order of the work:

1. `cleaning`, `tokens` and `log` read her text as a table, and `series` lists what its columns may mean.
2. `search` goes through the programs that she may have written: a method of `variants`, perhaps with one of `slips`.
3. `explaining` looks for the rate and the start with which one of them prints her numbers, and gives a `Fit`.
4. `judgement` weighs the fits against each other, and `wording`, `settings` and `comparison` write the answer.

These words recur:

- a *view* is one way to read the columns, such as "slope, then intercept, in the data's units";
- a *tick* is what her loop counts: a step, or an epoch;
- a *knob* is a program's one setting besides η and the start, such as its momentum;
- a *guess* is a program with one scaling, view, rate, knob and start;
- a *tolerance* is how far a printed figure may be from ours, and misses are counted in tolerances;
- *bits* measure surprise. A choice that people make half as often takes one bit more;
- *evidence* is the bits of her digits that a fit predicts, less the bits of its choices. A rate of 0.01 takes few and a
  fitted start takes many, so a coincidence earns nothing.
"""
