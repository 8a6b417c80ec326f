package dev.tensite.bench.swap;

import dev.tensite.BadRequestException;
import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What the process holds after a full collection. Native memory is what the JVM has from malloc, segments included, less
 * the scratch space of compilations that happen to be under way.
 *
 * @param codeBytes the native memory that describes compiled code
 * @param lockBytes that of the JVM's own locks and their names. JDK 25 leaks one with each profiled method that it unloads
 * @param otherNativeBytes all the rest
 */
public record Footprint(
        int threads, long heapBytes, long metaspaceBytes, long codeBytes, long lockBytes, long otherNativeBytes) {
    private static final Pattern MALLOCED = Pattern.compile("malloc: (\\d+)");

    /** Needs native memory tracking. */
    public static Footprint now() {
        ManagementFactory.getMemoryMXBean().gc();
        long metaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
        String summary = diagnose("vmNativeMemory", "summary", "scale=1");
        Matcher malloced = MALLOCED.matcher(summary);
        if (!malloced.find()) {
            throw new BadRequestException(
                    "native memory is not tracked; set JAVA_OPTS=-XX:NativeMemoryTracking=summary");
        }
        long code = sum(summary, "malloc=(\\d+) tag=Code\\b");
        long locks = sum(summary, "malloc=(\\d+) tag=(?:Synchronization|Internal)\\b");
        long compiling = sum(summary, "(?:Compiler|Arena Chunk) \\(reserved=(\\d+)");
        return new Footprint(
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                metaspace,
                code,
                locks,
                Long.parseLong(malloced.group(1)) - compiling - code - locks);
    }

    private static long sum(String summary, String figure) {
        return Pattern.compile(figure)
                .matcher(summary)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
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
