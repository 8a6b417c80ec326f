package dev.tensite.formats.onnx.testing;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.reference.ReferenceSite;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Core's real runtime with the ONNX front end, and the reference interpreter as its only site. */
public final class ReferenceRuntime {
    private ReferenceRuntime() {}

    public static Model load(ModelProto model) {
        return load(model.toByteArray());
    }

    public static Model load(byte[] bytes) {
        return load((runtime, options) -> runtime.load(bytes, options));
    }

    public static Model load(Path file) {
        return load((runtime, options) -> runtime.load(file, options));
    }

    private static Model load(BiFunction<TensorRuntime, LoadOptions, Model> loading) {
        ReferenceSite site = new ReferenceSite();
        SiteRegistry registry = new SiteRegistry();
        registry.add(site);
        TensorRuntime runtime = new LocalRuntime(registry, new Settings(), new OnnxFormat());
        return loading.apply(
                runtime, LoadOptions.builder().site(site.card().name()).build());
    }

    /** Loads a model, runs it once, and gives all outputs. */
    public static List<Tensor> run(ModelProto proto, Tensor... inputs) {
        try (Model model = load(proto)) {
            Result result = model.run(inputs);
            return IntStream.range(0, model.outputs().size())
                    .mapToObj(result::get)
                    .toList();
        }
    }
}
