"""Random choices that are the same on every engine and machine. The native engine compiles these very functions."""

from math import gcd

MODULUS = (1 << 31) - 1
SEED_BITS = 26
"""The random part of a shuffle's seed. The five bits above it hold its rarity."""


def scramble(seed: int, salt: int) -> int:
    """Return a number below 2**31 that looks unrelated to its arguments. No step passes 63 bits."""
    mixed = (seed & MODULUS) ^ ((salt & MODULUS) * 0x9E3779B1 & MODULUS)
    mixed = (mixed ^ mixed >> 16) * 0x45D9F3B & MODULUS
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & MODULUS
    return mixed ^ mixed >> 16


def below(size: int, seed: int, salt: int) -> int:
    """Return a random number from 0 to `size` - 1."""
    high = scramble(seed, salt)
    return (high << 31 | scramble(high, seed)) % size


def shuffle_seed(seed: int, rarity: int) -> int:
    """Return a seed with which `shuffle` disturbs one domain in 2**rarity, and leaves the others in order."""
    return rarity << SEED_BITS | seed % (1 << SEED_BITS)


def shuffle(size: int, seed: int, salt: int) -> tuple[int, int]:
    """Return a start and a stride that reach each of `size` positions once, modulo `size`, at no cost in memory."""
    if scramble(seed + 2, salt) & ((1 << (seed >> SEED_BITS)) - 1):
        return 0, 1
    stride = below(size, seed + 1, salt)
    while gcd(stride, size) != 1:
        stride += 1
    return below(size, seed, salt), stride


def luby(place: int) -> int:
    """Return a term of 1, 1, 2, 1, 1, 2, 4, ..., the restart lengths of Luby, Sinclair and Zuckerman."""
    while place & (place + 1):
        place -= (1 << place.bit_length() - 1) - 1
    return (place + 1) // 2
