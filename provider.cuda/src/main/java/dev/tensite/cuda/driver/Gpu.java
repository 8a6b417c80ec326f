package dev.tensite.cuda.driver;

import dev.tensite.site.DeviceIdentity;
import java.util.Locale;

/**
 * What the driver says of one device.
 *
 * @param ordinal its position among the devices that this process can see
 * @param driverVersion the newest CUDA version that the driver supports, as 1000 times the major plus 10 times the minor
 */
public record Gpu(
        int ordinal, String name, int major, int minor, int multiprocessors, long memoryBytes, int driverVersion) {
    public String capability() {
        return major + "." + minor;
    }

    public DeviceIdentity identity() {
        DeviceIdentity identity =
                DeviceIdentity.of(name, Driver.describe(driverVersion), "cuda").withComputeCapability(capability());
        // The name is all that tells a stand-in for the driver from the real one.
        return name.toLowerCase(Locale.ROOT).contains("emulat") ? identity.asNonPhysical() : identity;
    }
}
