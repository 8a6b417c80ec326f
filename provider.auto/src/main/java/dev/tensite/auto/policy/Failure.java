package dev.tensite.auto.policy;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.LimitExceededException;
import dev.tensite.SiteUnavailableException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.sites.DeviceLateException;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.NumericalDivergenceException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.Locale;

/** The ways in which a device can fail a good request. */
public enum Failure {
    UNSUPPORTED,
    OUT_OF_MEMORY,
    ASSEMBLY_FAILED,
    NUMERICAL_DIVERGENCE,
    /** Any other failure of a device, whatever its make. */
    CUDA_ERROR,
    DEVICE_LOST,
    DEVICE_LATE,
    DOUBTFUL_RESULT;

    public static Failure of(TensiteException error) {
        return switch (error) {
            // A device may need more scratch memory than the limit allows, where the CPU does not.
            case UnsupportedException _, LimitExceededException _ -> UNSUPPORTED;
            case SiteOutOfMemoryException _ -> OUT_OF_MEMORY;
            case AssemblyFailedException _ -> ASSEMBLY_FAILED;
            case NumericalDivergenceException _ -> NUMERICAL_DIVERGENCE;
            case DeviceLostException _, SiteUnavailableException _ -> DEVICE_LOST;
            case DeviceLateException _ -> DEVICE_LATE;
            case DoubtfulResultException _ -> DOUBTFUL_RESULT;
            default -> CUDA_ERROR;
        };
    }

    /** Whether an error is the caller's own, so that no other site would do better. */
    public static boolean isCallers(TensiteException error) {
        return error instanceof CancelledException
                || (error instanceof BadRequestException && !(error instanceof LimitExceededException));
    }

    public boolean deopts() {
        return this == ASSEMBLY_FAILED || this == NUMERICAL_DIVERGENCE || this == CUDA_ERROR;
    }

    /** Whether the caller gets the error when falling back is off. The others are no errors of the device. */
    public boolean isError() {
        return this != UNSUPPORTED && this != DOUBTFUL_RESULT;
    }

    /** The name in deopts, logs and metrics. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
