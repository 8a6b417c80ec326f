package dev.tensite.itest;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationAdmin;

/** The bundles in a Felix that the launcher has no part in. Pax Exam runs these JUnit 4 tests inside it. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public class StockFrameworkTest {
    private static final String MODEL = "test.model";
    private static final Tensor ROW = Tensor.of(new float[] {1, 2}, 1, 2);

    @Inject
    private BundleContext context;

    @Inject
    private TensorRuntime runtime;

    @Inject
    private ConfigurationAdmin configurations;

    @Configuration
    public Option[] configuration() {
        Path api = Checkout.ROOT.resolve("launcher/target/lib/runtime.api.jar");
        Option[] bundles = Stream.concat(Stream.of(api), Checkout.launcherJars("export/tensite").stream())
                .map(jar -> CoreOptions.bundle(jar.toUri().toString()))
                .toArray(Option[]::new);
        return CoreOptions.options(
                CoreOptions.composite(bundles),
                CoreOptions.systemPackages("org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.20"),
                // Pax Exam's own bundles ask for SLF4J 1, and version 2 serves them as well.
                CoreOptions.systemPackages("org.slf4j;version=1.7.36"),
                CoreOptions.junitBundles(),
                CoreOptions.frameworkProperty(MODEL).value(Base64.getEncoder().encodeToString(Models.add())));
    }

    private byte[] modelFile() {
        return Base64.getDecoder().decode(context.getProperty(MODEL));
    }

    @Test
    public void theServiceRunsAModel() {
        try (Model model = runtime.load(modelFile())) {
            Result result = model.run(ROW, ROW);
            assertArrayEquals(new float[] {2, 4}, result.get("sum").toFloatArray(), 0);
            assertEquals("cpu", result.route().site());
        }
    }

    @Test
    public void aConsumersModelsCloseWhenItsBundleStops() throws Exception {
        Bundle consumer = context.installBundle("consumer", new ByteArrayInputStream(Bundles.importing("dev.tensite")));
        consumer.start();
        BundleContext theirs = consumer.getBundleContext();
        Model theirModel = theirs.getService(theirs.getServiceReference(TensorRuntime.class))
                .load(modelFile());
        try (Model ourModel = runtime.load(modelFile())) {
            Tensor sum = theirModel.run(ROW, ROW).get(0);
            consumer.stop();
            TensiteException refusal = assertThrows(TensiteException.class, () -> theirModel.run(ROW, ROW));
            assertTrue(refusal.getMessage(), refusal.getMessage().contains("closed"));
            assertEquals(sum, ourModel.run(ROW, ROW).get(0));
        }
    }

    @Test(timeout = 60_000)
    public void configurationAdminChangesSettingsUnderALoadedModel() throws Exception {
        try (Model model = runtime.load(modelFile())) {
            configurations
                    .getConfiguration("dev.tensite", "?")
                    .update(FrameworkUtil.asDictionary(Map.of("threads", 5)));
            while (!"5".equals(runtime.settings().get("threads"))) {
                Thread.sleep(10);
            }
            assertArrayEquals(new float[] {2, 4}, model.run(ROW, ROW).get(0).toFloatArray(), 0);
        }
    }
}
