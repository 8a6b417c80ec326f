package dev.tensite.cuda;

import dev.tensite.core.settings.Setting;
import dev.tensite.cuda.run.Limits;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings, which hold for each GPU alike. */
final class CudaSettings {
    private static final Setting<Integer> MEMORY_MB = Setting.integer("cuda_memory_mb", 0, 0, 1 << 30);
    private static final Setting<String> GRAPHS = Setting.choice("cuda_graphs", "on_demand", "prepare", "off");
    private static final Setting<Integer> GRAPH_CAPACITY = Setting.integer("cuda_graph_capacity", 256, 1, 65_536);

    static final List<Setting<?>> ALL = List.of(MEMORY_MB, GRAPHS, GRAPH_CAPACITY);

    private CudaSettings() {}

    static Limits limits(Map<String, String> values, long deviceBytes) {
        long megabytes = MEMORY_MB.in(values);
        return new Limits(
                megabytes == 0 ? deviceBytes : Math.min(deviceBytes, megabytes << 20),
                Limits.GraphUse.valueOf(GRAPHS.in(values).toUpperCase(Locale.ROOT)),
                GRAPH_CAPACITY.in(values));
    }
}
