package dev.tensite.auto.policy;

import dev.tensite.core.settings.Setting;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings of the auto site.
 *
 * @param attempts how often a call is tried on a device that is out of memory
 * @param margin the share of the CPU's time that a device must save
 * @param trialShare the share of passing time that trial runs may take
 * @param checkShare the same for sampled comparisons
 * @param profileDir empty for the platform's cache folder
 */
public record Rules(
        boolean fallback,
        boolean gpuToCpu,
        boolean memoryCleanup,
        int attempts,
        boolean reducePrecision,
        boolean logFallbacks,

        boolean verifyAlways,
        double checkShare,
        double trialShare,
        double margin,
        boolean acceptNonPhysical,
        String profileDir) {
    private static final String ON = "on";
    private static final String OFF = "off";

    /** Configuration Admin's booleans arrive as true and false. */
    private static final Map<String, String> FLAG_WORDS = Map.of(ON, ON, OFF, OFF, "true", ON, "false", OFF);

    private static final Setting<String> FALLBACK = flag("fallback", ON);
    private static final Setting<String> GPU_TO_CPU = flag("gpu_to_cpu", ON);
    private static final Setting<String> MEMORY_CLEANUP = flag("memory_cleanup", ON);
    private static final Setting<Integer> MAX_RETRIES = Setting.integer("max_retries", 3, 0, 100);
    private static final Setting<String> REDUCE_PRECISION = flag("reduce_precision", OFF);
    private static final Setting<String> LOG_FALLBACKS = flag("log_fallbacks", ON);

    private static final Setting<String> VERIFY = Setting.choice("verify", "sampled", "always");
    private static final Setting<Integer> CHECK_BUDGET = Setting.integer("verify_budget_percent", 2, 0, 100);
    private static final Setting<Integer> TRIAL_BUDGET = Setting.integer("trial_budget_percent", 5, 0, 100);
    private static final Setting<Integer> MARGIN = Setting.integer("route_margin_percent", 10, 0, 99);
    private static final Setting<String> ACCEPT_NON_PHYSICAL = flag("accept_non_physical", OFF);
    private static final Setting<String> PROFILE_DIR = new Setting<>("profile_dir", "", "a folder's path", Rules::path);

    public static final List<Setting<?>> SETTINGS = List.of(
            FALLBACK,
            GPU_TO_CPU,
            MEMORY_CLEANUP,
            MAX_RETRIES,
            REDUCE_PRECISION,
            LOG_FALLBACKS,
            VERIFY,
            CHECK_BUDGET,
            TRIAL_BUDGET,
            MARGIN,
            ACCEPT_NON_PHYSICAL,
            PROFILE_DIR);

    /** Reads validated values. With the master switch off, every step of falling back is off. */
    public static Rules of(Map<String, String> values) {
        boolean fallback = FALLBACK.in(values).equals(ON);
        return new Rules(
                fallback,
                fallback && GPU_TO_CPU.in(values).equals(ON),
                MEMORY_CLEANUP.in(values).equals(ON),
                fallback ? Math.max(1, MAX_RETRIES.in(values)) : 1,
                fallback && REDUCE_PRECISION.in(values).equals(ON),
                LOG_FALLBACKS.in(values).equals(ON),
                VERIFY.in(values).equals("always"),
                CHECK_BUDGET.in(values) / 100.0,
                TRIAL_BUDGET.in(values) / 100.0,
                MARGIN.in(values) / 100.0,
                ACCEPT_NON_PHYSICAL.in(values).equals(ON),
                PROFILE_DIR.in(values));
    }

    private static Setting<String> flag(String key, String fallback) {
        return new Setting<>(key, fallback, "on or off", text -> Optional.ofNullable(FLAG_WORDS.get(text)));
    }

    private static Optional<String> path(String text) {
        try {
            return Optional.of(Path.of(text).toString());
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
