package dev.tensite.bench.swap;

import dev.tensite.BadRequestException;
import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** What the process holds after a full collection. */
public record Footprint(int threads, long heapBytes, long metaspaceBytes, long nativeBytes) {
    private static final Pattern MALLOCED = Pattern.compile("malloc: (\\d+)");
    private static final Pattern COMPILING = Pattern.compile("(?:Compiler|Arena Chunk) \\(reserved=(\\d+)");

    /**
     * Native memory is what the JVM has from malloc, segments included, less the scratch space of compilations that
     * happen to be under way. It needs native memory tracking.
     */
    public static Footprint now() {
        ManagementFactory.getMemoryMXBean().gc();
        long metaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
        String summary = diagnose("vmNativeMemory", "summary", "scale=1");
        long compiling = COMPILING
                .matcher(summary)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
        Matcher malloced = MALLOCED.matcher(summary);
        if (!malloced.find()) {
            throw new BadRequestException(
                    "native memory is not tracked; set JAVA_OPTS=-XX:NativeMemoryTracking=summary");
        }
        return new Footprint(
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                metaspace,
                Long.parseLong(malloced.group(1)) - compiling);
    }

    /** How many class loaders have a class of this name, after a full collection. */
    public static long loadersOf(String className) {
        ManagementFactory.getMemoryMXBean().gc();
        return diagnose("vmClassHierarchy", className)
                .lines()
                .filter(line -> line.contains("-" + className + "/"))
                .count();
    }

    private static String diagnose(String command, String... arguments) {
        try {
            return (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            command,
                            new Object[] {arguments},
                            new String[] {String[].class.getName()});
        } catch (JMException failure) {
            throw new IllegalStateException("the JVM has no diagnostic command " + command, failure);
        }
    }
}
