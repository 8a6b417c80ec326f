package dev.tensite.itest.swap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Installer;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.itest.Checkout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.junit.After;
import org.junit.Before;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/** A stock Felix with Tensite's bundles, and what the tests that Pax Exam runs inside it have in common. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public abstract class InFelix {
    static final String CPU_BUNDLE = "dev.tensite.provider.cpu";
    static final String AUTO_BUNDLE = "dev.tensite.provider.auto";

    @Inject
    BundleContext context;

    @Inject
    TensorRuntime runtime;

    @Inject
    Installer installer;

    Path folder;

    /** Hears what toy sites do, such as {@code run 2}. */
    volatile Consumer<String> hook = _ -> {};

    final Deque<AutoCloseable> open = new ArrayDeque<>();

    @Configuration
    public Option[] configuration() throws IOException {
        Path shared = Checkout.ROOT.resolve("launcher/target/classes/dev/tensite/launcher/bundles");
        Manifest api = new Manifest(new ByteArrayInputStream(Files.readAllBytes(shared.resolve("api-manifest"))));
        return CoreOptions.options(
                CoreOptions.composite(Checkout.launcherJars("export/tensite").stream()
                        .filter(jar -> !jar.getFileName().toString().matches(".*(shell|gogo|jline|commands).*"))
                        .map(jar -> CoreOptions.bundle(jar.toUri().toString()))
                        .toArray(Option[]::new)),
                CoreOptions.systemPackages(
                        api.getMainAttributes().getValue(Constants.EXPORT_PACKAGE),
                        Files.readString(shared.resolve("logging-packages")).strip(),
                        "org.slf4j;version=1.7.36",
                        "dev.tensite.bench;dev.tensite.bench.swap;org.assertj.core.api"),
                CoreOptions.junitBundles());
    }

    @Before
    public void prepare() throws IOException {
        folder = Files.createTempDirectory(context.getDataFile("").toPath(), "test");
        Map<String, String> settings = runtime.settings();
        open.push(() -> runtime.configure(settings));
        Consumer<String> current = event -> hook.accept(event);
        open.push(
                context.registerService(Consumer.class, current, FrameworkUtil.asDictionary(Map.of("toy", "hook")))
                        ::unregister);
        // The whole table takes seconds for each installation. The launcher's tests and the benchmarks use all of it.
        SiteCheck whole = context.getService(context.getServiceReference(SiteCheck.class));
        SiteCheck few = (site, names) -> whole.check(site, name -> name.matches("(neg|abs)/.*") && names.test(name));
        open.push(context.registerService(
                SiteCheck.class, few, FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_RANKING, 1)))::unregister);
    }

    @After
    public void clearUp() throws Exception {
        hook = _ -> {};
        while (!open.isEmpty()) {
            open.pop().close();
        }
        installer.staged().forEach(candidate -> installer.drop(candidate.bundle()));
        for (Bundle bundle : context.getBundles()) {
            if (bundle.getHeaders().get("Toy-Revision") != null) {
                bundle.uninstall();
            }
        }
    }

    Path toy(String revision) throws IOException {
        return ToyJar.revision(revision).in(folder);
    }

    /** A model that negates, which closes after the test. */
    Model negation(String site) {
        Model model = runtime.define(
                Formula.of(Expr::neg),
                LoadOptions.builder().name("negation").site(site).build());
        open.push(model);
        return model;
    }

    /** Runs a negation, checks the result, and returns who answered. */
    static Route.Leg answer(Model model, float value) {
        Result result = model.run(Tensor.of(new float[] {value, 2}));
        assertThat(result.get(0).toFloatArray()).containsExactly(-value, -2);
        return result.route().legs().getLast();
    }

    Optional<SiteStatus> site(String name) {
        return runtime.sites().stream().filter(site -> site.name().equals(name)).findAny();
    }

    String revisionOf(String name) {
        return site(name).map(SiteStatus::revision).orElse("none");
    }

    List<Bundle> bundles(String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .toList();
    }

    /** The jar from which a built-in bundle came. */
    static Path jarOf(String symbolicName) {
        String name = symbolicName.replace("dev.tensite.", "");
        return Checkout.launcherJars("export/tensite").stream()
                .filter(jar -> jar.getFileName().toString().contains(name))
                .findAny()
                .orElseThrow();
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - end).as("waiting for %s", what).isNegative();
            Thread.sleep(10);
        }
    }
}
