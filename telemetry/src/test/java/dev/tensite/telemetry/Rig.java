package dev.tensite.telemetry;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tensite.ElementType;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.modeled.Behaviour;
import dev.tensite.modeled.ModeledSite;
import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A runtime without a framework, with telemetry listening. */
final class Rig {
    final SiteRegistry registry = new SiteRegistry();
    final Settings settings = new Settings();
    final TelemetryService telemetry = new TelemetryService(registry);
    final LocalRuntime runtime = new LocalRuntime(registry, settings, new OnnxFormat());

    Rig() {
        settings.add(telemetry);
    }

    void mode(String mode) {
        runtime.configure(Map.of("telemetry", mode));
    }

    Generation modeled(String name, String behaviour) {
        return registry.add(new ModeledSite(name, Behaviour.parse(behaviour)));
    }

    /** A model of three nodes: exp, neg and exp. */
    Model model(String site) {
        return runtime.define(
                Formula.of(a -> a.exp().neg().exp()),
                LoadOptions.builder().site(site).build());
    }

    static void run(Model model, int length, int times) {
        for (int i = 0; i < times; i++) {
            model.run(Tensor.of(new float[length], length));
        }
    }

    /** A job as auto would pass it on. */
    Job job() {
        Program program = Trace.program(
                new WeightScope("test"),
                List.of(TensorType.of(ElementType.FLOAT32, 4)),
                (_, inputs) -> List.of(inputs.getFirst().exp()));
        return new Job(program, PrepareOptions.defaults(), registry);
    }

    static List<JsonObject> read(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
    }
}
