"""Exact laws of three sums that are too long for an automaton.

Every step adds products of probabilities and subtracts nothing, so a tail of 1e-40 is as
precise as one of 0.1. A convolution by FFT would lose all that lies below 1e-16.
"""

import math
from functools import lru_cache

import numpy as np
from scipy import special


def binomial_masses(count: int, chance: float) -> np.ndarray:
    ones = np.arange(count + 1)
    ways = -np.log(count + 1) - special.betaln(ones + 1, count - ones + 1)
    return np.exp(ways + special.xlogy(ones, chance) + special.xlog1py(count - ones, -chance))


def moving_sum_masses(
    chance: float, dependence: int, size: int, depth: float
) -> tuple[np.ndarray, np.ndarray]:
    """The values and masses of the total of `size` > `dependence` windows of dependence + 1 bits.

    An inner bit lies in dependence + 1 windows, and the bits at each end in 1, …, dependence of
    them. Tails below exp(−depth) are left out, as Bernstein's inequality locates them.
    """
    window, inner, p = dependence + 1, size - dependence, chance
    reach = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * inner * p * (1 - p))
    ones = np.arange(max(int(inner * p - reach), 0), min(int(inner * p + reach) + 1, inner) + 1)
    logs = np.append(0, np.cumsum(np.log((inner - ones[:-1]) / (ones[:-1] + 1) * (p / (1 - p)))))
    masses = np.zeros(window * (len(ones) - 1) + 1)
    masses[::window] = np.exp(logs - logs[int(inner * p) - ones[0]])
    for held in range(1, window):
        ends = np.zeros(2 * held + 1)
        ends[::held] = (1 - p) ** 2, 2 * p * (1 - p), p * p
        masses = np.convolve(masses, ends)
    return window * ones[0] + np.arange(len(masses)), masses / masses.sum()


@lru_cache(maxsize=8, typed=True)
def run_masses(chance: float, dependence: int, size: int) -> np.ndarray:
    """P{0, 1, … of `size` windows of dependence + 1 bits are all 0}, where one is with `chance`.

    With a 1 put at their end, the bits fall into blocks: some zeros and a one. A long block holds a
    window of zeros or more. With j long ones, the short ones form j + 1 stretches. `short[t]` is
    the probability that short blocks fill t bits, so its convolutions give those of all stretches.
    """
    window, log_zero = dependence + 1, math.log(chance) / (dependence + 1)
    zero, one = math.exp(log_zero), -math.expm1(log_zero)
    bits, powers = size + window, zero ** np.arange(max(size + 1, window))
    block, short = np.append(0, one * powers[:window]), np.append(1, np.full(window, one))
    while (known := len(short)) <= bits:  # The block that crosses the known bits doubles them.
        crossing = np.convolve(short[-window:], block)[window:]
        lacking = min(known, bits + 1 - known)
        short = np.append(short, np.convolve(short[:lacking], crossing[:lacking])[:lacking])
    masses, stretches = np.append(short[bits] / one, np.zeros(size)), short
    # Entry i is for j + i windows of zeros, which j long blocks share in C(j + i − 1, i) ways.
    shared, counts = powers[1 : size + 1] * powers[dependence], np.arange(size + 1)
    for j in range(1, bits // (window + 1) + 1):
        room = bits - j * (window + 1) + 1
        stretches = np.convolve(stretches[:room], short[:room])[:room]
        masses[j : j + room] += shared[:room] * stretches[::-1]
        shared = shared[:room] * counts[j : j + room] * (one * chance / j)
    return masses
