package dev.tensite.formats.onnx.graph;

import dev.tensite.formats.onnx.wire.FunctionProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions that a model defines. An operator that Tensite has comes before a function of the same name. */
final class Functions {
    private final Map<List<String>, FunctionProto> defined = new HashMap<>();

    Functions(ModelProto model, OperatorTable table) {
        for (FunctionProto function : model.getFunctionsList()) {
            if (table.find(function.getDomain(), function.getName()).isEmpty()) {
                defined.put(key(function.getDomain(), function.getName(), function.getOverload()), function);
            }
        }
    }

    Optional<FunctionProto> calledBy(NodeProto node) {
        return Optional.ofNullable(defined.get(key(node.getDomain(), node.getOpType(), node.getOverload())));
    }

    private static List<String> key(String domain, String name, String overload) {
        return List.of(Domain.canonical(domain), name, overload);
    }
}
