package dev.tensite.spark;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.launcher.Tensite;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * This JVM's one runtime, and the models that its tasks share. Spark gives a library no object that lives as long as an
 * executor, short of a plugin that every job would have to configure, hence the single instance.
 */
final class ResidentModels {
    /** How many models stay loaded while no task uses them. */
    static final int MAX_IDLE = 4;

    private static final Logger LOG = LoggerFactory.getLogger(ResidentModels.class);
    private static final String SETTINGS = "spark.tensite.";
    private static final ResidentModels OF_THIS_JVM = new ResidentModels();

    /** The least recently used first. */
    private final Map<UUID, Resident> residents = new LinkedHashMap<>(16, 0.75f, true);

    private @Nullable Tensite runtime;

    private static final class Resident {
        int users;
        Shipment.@Nullable Opened opened;

        /** Tasks of one model wait for the first one's loading. If that fails, the next one tries. */
        synchronized Model open(Supplier<Shipment.Opened> loader) {
            if (opened == null) {
                opened = loader.get();
            }
            return opened.model();
        }

        synchronized void close() {
            if (opened != null) {
                opened.close();
            }
        }
    }

    /** The runtime, with the settings in Spark's configuration. */
    static TensorRuntime runtime() {
        Map<String, String> settings = Stream.of(SparkEnv.get().conf().getAllWithPrefix(SETTINGS))
                .collect(Collectors.toMap(Tuple2::_1, Tuple2::_2));
        TensorRuntime runtime = OF_THIS_JVM.started();
        if (!settings.isEmpty()) {
            runtime.configure(settings);
        }
        return runtime;
    }

    /** The model, which stays open until the calling task ends. It computes on the cores that Spark gave the task. */
    @SuppressWarnings("deprecation") // What replaces cpus() is missing before Spark 4.3.
    static Model forTask(Shipment shipment) {
        TaskContext task = TaskContext.get();
        TaskCompletionListener release = _ -> OF_THIS_JVM.release(shipment.id());
        Resident resident = OF_THIS_JVM.reserve(shipment.id());
        task.addTaskCompletionListener(release);
        return resident.open(() -> {
            LoadOptions.Builder options =
                    LoadOptions.builder().site(shipment.site()).threads(task.cpus());
            Shipment.Opened opened = shipment.open(runtime(), options);
            LOG.info("loaded {} as {}", shipment.files().model(), shipment.id());
            return opened;
        });
    }

    private synchronized TensorRuntime started() {
        if (runtime == null) {
            runtime = Tensite.start();
            LOG.info("started Tensite");
        }
        return runtime;
    }

    private synchronized Resident reserve(UUID id) {
        Resident resident = residents.computeIfAbsent(id, _ -> new Resident());
        resident.users++;
        return resident;
    }

    private synchronized void release(UUID id) {
        Objects.requireNonNull(residents.get(id)).users--;
        List<Resident> idle = residents.values().stream()
                .filter(resident -> resident.users == 0)
                .toList();
        for (Resident oldest : idle.subList(0, Math.max(0, idle.size() - MAX_IDLE))) {
            residents.values().remove(oldest);
            oldest.close();
        }
    }
}
