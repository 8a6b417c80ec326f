package dev.tensite.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Telemetry.Flushed;
import dev.tensite.auto.AutoSite;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteException;
import dev.tensite.site.TensorExecutor;
import dev.tensite.telemetry.records.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsTest {
    private final Rig rig = new Rig();

    @TempDir
    Path folder;

    private List<Long> counts() throws IOException {
        rig.telemetry.flushTo(folder);
        return Rig.read(folder.resolve("dispatches.jsonl")).stream()
                .map(line -> line.get("count").getAsLong())
                .toList();
    }

    @Test
    void whenOffItKeepsNothingAndAsksSitesForNothing() throws IOException {
        Generation site = rig.modeled("device", "on");
        Rig.run(rig.model("device"), 4, 3);

        assertThat(rig.runtime.settings()).containsEntry("telemetry", "off");
        assertThat(rig.telemetry.kernels(site, rig.job())).isNull();
        assertThat(counts()).isEmpty();
    }

    @Test
    void recordsAddUpSurviveDisablingAndGoWithAReset() throws IOException {
        rig.modeled("device", "on");
        Model model = rig.model("device");
        rig.mode("coarse");
        Rig.run(model, 64, 5);
        // Another shape and another model, with the same structure key.
        Rig.run(rig.model("device"), 65, 2);
        assertThat(folder).isEmptyDirectory();
        assertThat(counts()).containsExactly(14L, 7L);

        rig.mode("off");
        Rig.run(model, 64, 5);
        assertThat(counts()).containsExactly(14L, 7L);

        rig.telemetry.reset();
        assertThat(counts()).isEmpty();
        rig.mode("coarse");
        Rig.run(model, 64, 1);
        assertThat(counts()).containsExactly(2L, 1L);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("dispatches.jsonl", "misses.jsonl");
    }

    @Test
    void noCountIsLostAmongThreads() throws IOException {
        rig.modeled("device", "on");
        Model model = rig.model("device");
        rig.mode("coarse");
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, 8).forEach(_ -> threads.execute(() -> Rig.run(model, 4, 500)));
        }
        assertThat(counts()).containsExactly(8000L, 4000L);
    }

    @Test
    void aRunThatFailsIsNoDispatch() throws IOException {
        rig.modeled("device", "failed_readback=1");
        rig.mode("detailed");
        assertThatThrownBy(() -> Rig.run(rig.model("device"), 4, 1)).isInstanceOf(SiteException.class);
        assertThat(counts()).isEmpty();
    }

    /** The fixture is what version 1 promises. A line may gain keys; any other change needs a new version. */
    @Test
    void writesVersionOne() throws IOException {
        Generation device = rig.registry.add(new Generic());
        Generation cpu = rig.modeled("cpu", "on");
        Job job = rig.job();
        rig.mode("detailed");

        KernelObserver observer = rig.telemetry.kernels(device, job);
        Node node = job.program().nodes().getFirst();
        observer.kernel(node, "generic \"loop\"", 5);
        observer.miss(node, "generic \"loop\"");
        observer.complete();
        rig.telemetry.answered(device, job, device.leg("DEVICE", ""), 1500);

        // The device declines from now on, and the CPU answers without naming its kernels.
        rig.mode("coarse");
        device.marks().decline(job.program(), "no exp");
        rig.telemetry.kernels(cpu, job).complete();
        rig.telemetry.answered(cpu, job, cpu.leg("UNSUPPORTED", ""), 900);
        rig.telemetry.answered(cpu, job, cpu.leg("UNSUPPORTED", ""), 900);
        rig.telemetry.answered(cpu, job, cpu.leg("REQUESTED", ""), 900);

        Flushed flushed = rig.telemetry.flushTo(folder.resolve("new/folder"));
        assertThat(List.of(flushed.dispatches(), flushed.misses())).containsExactly(2, 2);
        for (String name : List.of("dispatches.jsonl", "misses.jsonl")) {
            List<JsonObject> written = Rig.read(flushed.folder().resolve(name));
            assertThat(written).isEqualTo(Rig.read(Path.of("src/test/resources/version-1", name)));
        }
    }

    @Test
    void eachCallThatADeviceDeclinesThroughAutoIsAMiss() throws IOException, InterruptedException {
        rig.modeled("cpu", "on");
        rig.registry.add(new Generic());
        rig.mode("coarse");
        int declined = 0;
        try (AutoSite auto = new AutoSite(rig.registry)) {
            rig.settings.add(auto);
            rig.runtime.configure(Map.of("profile_dir", folder.toString()));
            rig.registry.add(auto);
            Model model = rig.model("auto");
            for (int i = 0; i < 20; i++) {
                Route route = model.run(Tensor.of(new float[4], 4)).route();
                assertThat(route.site()).isEqualTo("cpu");
                declined += route.legs().getLast().decision().equals("UNSUPPORTED") ? 1 : 0;
                auto.routing().awaitTrials(Duration.ofSeconds(30));
            }
        }
        assertThat(declined).isPositive();
        assertThat(counts()).containsExactly(40L, 20L);
        assertThat(Files.readAllLines(folder.resolve("misses.jsonl")))
                .singleElement()
                .asString()
                .contains("\"wanted\":{\"site\":\"device\"", "\"count\":" + declined);
    }

    private static final class Generic implements TensorExecutor {
        @Override
        public SiteCard card() {
            DeviceIdentity card =
                    DeviceIdentity.of("Test Card", "550.1", "test").withComputeCapability("8.6");
            return SiteCard.builder("device", "7", card).build();
        }

        @Override
        public Executable prepare(Program program, PrepareOptions options) {
            throw new UnsupportedException("it has no kernels");
        }
    }

    @Test
    void pastTheBoundOldKeysGoOnCountingAndNewOnesAreCountedAsDropped() {
        Generation site = rig.modeled("device", "on");
        Records records = new Records(rig.registry, 1);
        List<Job> jobs = List.of(rig.job(), rig.job());
        for (Job job : jobs) {
            KernelObserver observer = records.observer(site, job, false);
            observer.kernel(job.program().nodes().getFirst(), "kernel " + jobs.indexOf(job), 1);
            observer.complete();
        }
        for (int i = 0; i < 3; i++) {
            jobs.forEach(job -> records.count(site, job, site.leg("DEVICE", ""), 1, false));
        }
        assertThat(records.lines().dispatches()).singleElement().asString().contains("kernel 0", "\"count\":3");
        assertThat(records.lines().dropped()).isEqualTo(3);
    }

    @Test
    void flushGoesToTheProfilesFolderAndSaysSoWhenThereIsNone() {
        assertThatThrownBy(rig.telemetry::flush)
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("no profile");
        rig.telemetry.setProfileFolder(() -> Optional.of(folder));
        assertThat(rig.telemetry.flush().folder()).isEqualTo(folder);
        assertThat(folder.resolve("misses.jsonl")).isEmptyFile();
    }

    @Test
    void aFailedFlushLeavesNoDraftAndLosesNoRecord() throws IOException {
        rig.modeled("device", "on");
        rig.mode("coarse");
        Rig.run(rig.model("device"), 4, 1);
        Path blocked = folder.resolve("blocked");
        Files.createDirectories(blocked.resolve("dispatches.jsonl/in-the-way"));

        assertThatThrownBy(() -> rig.telemetry.flushTo(blocked)).hasMessageContaining("records are kept");
        assertThat(blocked.toFile().list()).containsExactly("dispatches.jsonl");
        assertThat(counts()).containsExactly(2L, 1L);
    }
}
