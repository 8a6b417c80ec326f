package dev.tensite.telemetry.records;

import dev.tensite.core.sites.Generation;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.site.DeviceIdentity;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a line. Their components are its JSON keys, and one that is null is left out. */
final class Keys {
    /** Sites name their own kernels, and a name must not make a line of any length. */
    private static final int MAX_NAME = 200;

    private Keys() {}

    record Structure(String fingerprint, int sizeClass) {
        static Structure of(Program program) {
            return new Structure(HexFormat.of().toHexDigits(program.fingerprint()), program.sizeClass());
        }
    }

    /** From the card as it was when the site registered, so nothing is probed again. */
    record Hardware(@Nullable String computeCapability, String model, String driver, boolean physical) {
        static Hardware of(Generation site) {
            DeviceIdentity device = site.card().device();
            return new Hardware(
                    device.computeCapability().orElse(null), device.adapter(), device.driver(), device.isPhysical());
        }
    }

    /** Without an operation, it stands for a whole program. */
    record Implementation(
            String site,
            @Nullable String operation,
            @Nullable List<String> inputTypes,
            @Nullable List<String> outputTypes,
            @Nullable String kernel,
            String revision) {
        static Implementation whole(Generation site) {
            return new Implementation(
                    site.name(), null, null, null, null, site.card().revision());
        }

        Implementation of(Node node, @Nullable String name) {
            String kept = name == null ? null : name.substring(0, Math.min(name.length(), MAX_NAME));
            return new Implementation(
                    site, node.operation().id(), types(node.inputs()), types(node.outputs()), kept, revision);
        }

        private static List<String> types(List<Value> values) {
            return values.stream()
                    .map(value -> value.type().elementType().name())
                    .toList();
        }
    }

    record Candidate(
            String site,
            String revision,
            boolean physical,
            @Nullable Long latencyNs) {}

    /** What records add up by. */
    sealed interface Event {}

    record Dispatch(Structure structure, Implementation implementation, Hardware hardware) implements Event {}

    /** The hardware is that of the site that lacked what was wanted. */
    record Miss(Structure structure, Implementation wanted, Implementation fallback, Hardware hardware)
            implements Event {}
}
