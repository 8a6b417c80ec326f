package dev.tensite.site;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a site computes on. Measurements carry over only between equal identities. Immutable. */
public final class DeviceIdentity {
    private final String adapter;
    private final String driver;
    private final String backend;
    private final String computeCapability;
    private final boolean physical;

    private DeviceIdentity(String adapter, String driver, String backend, String computeCapability, boolean physical) {
        this.adapter = adapter;
        this.driver = driver;
        this.backend = backend;
        this.computeCapability = computeCapability;
        this.physical = physical;
    }

    /** Real hardware: its model, the version of what drives it, and the interface used, such as {@code cuda}. */
    public static DeviceIdentity of(String adapter, String driver, String backend) {
        return new DeviceIdentity(adapter, driver, backend, "", true);
    }

    public DeviceIdentity withComputeCapability(String capability) {
        return new DeviceIdentity(adapter, driver, backend, capability, physical);
    }

    /** Marks a modeled or emulated device, whose timings say nothing about hardware. */
    public DeviceIdentity asNonPhysical() {
        return new DeviceIdentity(adapter, driver, backend, computeCapability, false);
    }

    public String adapter() {
        return adapter;
    }

    public String driver() {
        return driver;
    }

    public String backend() {
        return backend;
    }

    public Optional<String> computeCapability() {
        return computeCapability.isEmpty() ? Optional.empty() : Optional.of(computeCapability);
    }

    public boolean isPhysical() {
        return physical;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceIdentity device
                && adapter.equals(device.adapter)
                && driver.equals(device.driver)
                && backend.equals(device.backend)
                && computeCapability.equals(device.computeCapability)
                && physical == device.physical;
    }

    @Override
    public int hashCode() {
        return Objects.hash(adapter, driver, backend, computeCapability, physical);
    }

    @Override
    public String toString() {
        return adapter + " (" + backend + ", " + driver + (physical ? ")" : ", not physical)");
    }
}
