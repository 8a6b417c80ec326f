package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.launcher.Tensite;
import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class ReloadTest {
    private static final int SIZE = 512;
    private static final long WEIGHT_BYTES = (long) SIZE * SIZE * Float.BYTES;

    @Test
    void memoryIsFlatOverTwoHundredReloads() throws JMException {
        byte[] file = Models.product(SIZE);
        try (Tensite runtime = Tensite.start()) {
            reload(runtime, file, 20);
            long before = liveBytes();
            reload(runtime, file, 200);
            assertThat(liveBytes() - before).isLessThan(10 * WEIGHT_BYTES);
        }
    }

    private static void reload(TensorRuntime runtime, byte[] file, int times) {
        for (int i = 0; i < times; i++) {
            try (Model model = runtime.load(file)) {
                assertThat(model.run(Models.ones(2, SIZE)).get(0).toFloatArray()[0])
                        .isEqualTo(SIZE);
            }
        }
    }

    /** The heap after a collection, and native segments, which the JVM's memory tracking files under "Other". */
    private static long liveBytes() throws JMException {
        ManagementFactory.getMemoryMXBean().gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        String summary = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmNativeMemory",
                        new Object[] {new String[] {"summary", "scale=1"}},
                        new String[] {String[].class.getName()});
        assertThat(summary).contains("Java Heap");
        Matcher other = Pattern.compile("Other \\(reserved=(\\d+)").matcher(summary);
        return heap + (other.find() ? Long.parseLong(other.group(1)) : 0);
    }
}
