package dev.tensite.auto.policy;

/** Why a site answers. Where devices lose for different reasons, the route names the one that comes first here. */
public enum Decision {
    DEVICE,
    REDUCED_PRECISION,
    FALLBACK,
    DEOPTED,
    COOLING_DOWN,
    INCONCLUSIVE,
    CPU_FASTER,
    UNSUPPORTED,
    INCOMPATIBLE,
    STALE,
    NON_PHYSICAL,
    ABSENT
}
