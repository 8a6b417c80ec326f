package dev.tensite.admin;

import org.osgi.annotation.versioning.ProviderType;

/** How the programs that the auto site sent to devices have fared since the runtime started. */
@ProviderType
public interface OffloadTotals {
    /** Programs that a device answered. */
    long successes();

    /** Programs that were sent to a device and got no usable result from it. */
    long fallbacks();

    /** Programs that were kept from a device by a deopt. They are no part of the success rate. */
    long skipped();

    /** The successes as a share of successes and fallbacks; 0 when there were none. */
    default double successRate() {
        long sent = successes() + fallbacks();
        return sent == 0 ? 0 : successes() / (double) sent;
    }
}
