package dev.tensite.core.settings;

import dev.tensite.BadRequestException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The current values of all settings. It validates changes and passes them on. Thread-safe. */
public class Settings {
    /** The Configuration Admin PID that holds every setting. */
    public static final String PID = "dev.tensite";

    /** The limit on one call's scratch and output memory, for models loaded afterwards. */
    public static final Setting<Integer> CALL_MEMORY_MB = Setting.integer(
            "call_memory_mb", Math.clamp((Runtime.getRuntime().maxMemory() >> 20) * 3 / 4, 1, 1 << 30), 1, 1 << 30);

    /** How long one step of an installation, such as a bundle's activation, may take. */
    public static final Setting<Integer> INSTALL_TIMEOUT_S = Setting.integer("install_timeout_s", 20, 1, 86_400);

    /** The share of the conformance table that an installation runs. */
    public static final Setting<Integer> INSTALL_CASES_PERCENT = Setting.integer("install_cases_percent", 100, 1, 100);

    private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

    private final List<Configurable> targets = new ArrayList<>();

    /** May hold keys that nothing declares yet, since bundles start in any order. */
    private Map<String, String> given = Map.of();

    private volatile Map<String, String> usable = Map.of();

    /** The values that were given, less those that their setting refuses. */
    public Map<String, String> values() {
        return usable;
    }

    /** Every declared setting with its value or default, by key. */
    public synchronized Map<String, String> effective() {
        Map<String, String> effective = new TreeMap<>();
        declared().forEach((key, setting) -> effective.put(key, usable.getOrDefault(key, "" + setting.fallback())));
        return Collections.unmodifiableMap(effective);
    }

    /** Starts passing values to a component, unless it already gets them. */
    public synchronized void add(Configurable target) {
        if (!targets.contains(target)) {
            targets.add(target);
            usable = validated();
            target.configure(usable);
        }
    }

    public synchronized void remove(Configurable target) {
        targets.remove(target);
    }

    /** Applies all the changes, or none if any key is unknown or any value unusable. */
    public synchronized void change(Map<String, String> changes) {
        Map<String, Setting<?>> declared = declared();
        changes.forEach((key, text) -> {
            Setting<?> setting = declared.get(key);
            if (setting == null) {
                throw new BadRequestException("there is no setting \"" + key + "\"; the settings are "
                        + String.join(", ", declared.keySet()));
            }
            setting.parse(text);
        });
        Map<String, String> merged = new HashMap<>(given);
        merged.putAll(changes);
        if (!merged.equals(given)) {
            store(merged);
            replace(merged);
        }
    }

    /** Takes all values from outside. One that is unusable is logged, and its default holds. */
    protected final synchronized void replace(Map<String, String> values) {
        if (!values.equals(given)) {
            given = Map.copyOf(values);
            usable = validated();
            targets.forEach(target -> target.configure(usable));
        }
    }

    /** Keeps changed values wherever they live outside; by default nowhere. */
    protected void store(Map<String, String> values) {}

    private Map<String, String> validated() {
        Map<String, String> validated = new HashMap<>(given);
        declared().forEach((key, setting) -> {
            try {
                setting.in(given);
            } catch (BadRequestException e) {
                LOG.warn("Setting {} must be {}; using {}", key, setting.accepts(), setting.fallback());
                validated.remove(key);
            }
        });
        return Map.copyOf(validated);
    }

    private Map<String, Setting<?>> declared() {
        Map<String, Setting<?>> declared = new TreeMap<>();
        List.of(CALL_MEMORY_MB, INSTALL_TIMEOUT_S, INSTALL_CASES_PERCENT).forEach(own -> declared.put(own.key(), own));
        targets.forEach(target -> target.settings().forEach(setting -> declared.put(setting.key(), setting)));
        return declared;
    }
}
