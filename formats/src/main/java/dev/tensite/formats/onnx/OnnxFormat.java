package dev.tensite.formats.onnx;

import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.model.ModelSummary;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.file.DetachedCopy;
import dev.tensite.formats.onnx.file.ModelFile;
import dev.tensite.formats.onnx.file.TensorDecoder;
import dev.tensite.formats.onnx.graph.CompiledModel;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.graph.Ports;
import dev.tensite.formats.onnx.graph.Survey;
import dev.tensite.formats.onnx.operator.Operators;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;

/** Reads ONNX models. */
@Component
public final class OnnxFormat implements ModelFormat {
    private static final int LISTED_CAUSES = 50;

    private final OperatorTable table = Operators.table();

    @Override
    public ModelDefinition read(ModelSource source, WeightScope scope) {
        ModelProto model = ModelFile.parseModel(source.bytes());
        List<String> unsupported = Survey.of(model, table).unsupported();
        if (!unsupported.isEmpty()) {
            int unlisted = unsupported.size() - LISTED_CAUSES;
            throw new UnsupportedException("the model needs what Tensite does not support: "
                    + unsupported.stream().limit(LISTED_CAUSES).collect(Collectors.joining(", "))
                    + (unlisted > 0 ? " and " + unlisted + " more" : ""));
        }
        TensorDecoder decoder = new TensorDecoder(source.bytes(), source.file().orElse(null), source.arena());
        ModelDefinition compiled = CompiledModel.of(model, metadata(model), table, decoder, scope);
        scope.liesIn(decoder.mappings());
        return compiled;
    }

    @Override
    public ModelSummary inspect(ModelSource source) {
        ModelProto model = ModelFile.parseModel(source.bytes());
        Survey survey = Survey.of(model, table);
        return new ModelSummary(
                Ports.inputs(model.getGraph()),
                Ports.outputs(model.getGraph()),
                metadata(model),
                survey.operators(),
                survey.unsupported());
    }

    @Override
    public Path detach(Path model, Path folder, Consumer<Path> reading) {
        return DetachedCopy.of(model, folder, reading);
    }

    /** The header's fields under the names that ONNX gives them, then the author's own entries, which win. */
    private static Map<String, String> metadata(ModelProto model) {
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put("producer_name", model.getProducerName());
        entries.put("producer_version", model.getProducerVersion());
        entries.put("domain", model.getDomain());
        entries.put("model_version", model.getModelVersion() == 0 ? "" : Long.toString(model.getModelVersion()));
        entries.put("graph_name", model.getGraph().getName());
        entries.put("doc_string", model.getDocString());
        entries.put("ir_version", Long.toString(model.getIrVersion()));
        entries.put(
                "opset_import",
                model.getOpsetImportList().stream()
                        .map(opset -> (opset.getDomain() + " " + opset.getVersion()).strip())
                        .collect(Collectors.joining(", ")));
        entries.values().removeIf(String::isEmpty);
        model.getMetadataPropsList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(entries);
    }
}
