package dev.tensite.core.sites;

import org.jspecify.annotations.Nullable;

/**
 * Hears of every program that a caller runs, on a named site or through auto; trial runs and comparisons are not
 * reported. It is called on the caller's thread, so it must be quick, and must keep neither generation nor job.
 */
public interface DispatchObserver {
    /**
     * A site answered. The leg's decision is {@code DEVICE} or {@code REDUCED_PRECISION} when auto offloaded the job.
     *
     * @param nanos without the time to prepare; modeled time, if a site that is not physical reported it
     */
    void answered(Generation site, Job job, Leg leg, long nanos);

    /**
     * A device that auto had chosen gave no usable result.
     *
     * @param reason a deopt's reason, or {@code out_of_memory}, {@code unsupported}, {@code device_lost}, {@code
     *     device_late} or {@code doubtful_result}
     */
    default void fellBack(Generation device, Job job, String reason) {}

    /**
     * Asked before each run. Returns who should get its kernels and misses, or null to spare the site from reporting
     * them. They arrive just before {@link #answered}, and not at all if this run is not the one that answers.
     */
    default @Nullable KernelObserver kernels(Generation site, Job job) {
        return null;
    }
}
