package dev.tensite.server.status;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The requests of each model that is in the folder. All others count under the empty name, so clients add no labels. */
public final class Traffic {
    private final ModelTraffic unknown = new ModelTraffic();
    private final Map<String, ModelTraffic> models = new ConcurrentHashMap<>(Map.of("", unknown));

    public void keepOnly(Set<String> names) {
        names.forEach(name -> models.computeIfAbsent(name, _ -> new ModelTraffic()));
        models.keySet().removeIf(name -> !name.isEmpty() && !names.contains(name));
    }

    public ModelTraffic of(String name) {
        return models.getOrDefault(name, unknown);
    }

    Map<String, ModelTraffic> all() {
        return new TreeMap<>(models);
    }
}
