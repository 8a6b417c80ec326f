package dev.tensite.core.model;

import dev.tensite.BadRequestException;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The result of a call. */
record Outputs(List<String> names, List<Tensor> tensors, Route route) implements Result {
    @Override
    public Tensor get(String name) {
        int position = names.indexOf(name);
        if (position < 0) {
            throw Signature.noOutput(name, names);
        }
        return tensors.get(position);
    }

    @Override
    public Tensor get(int position) {
        if (position < 0 || position >= tensors.size()) {
            throw new BadRequestException("there is no output " + position + "; the result has " + tensors.size());
        }
        return tensors.get(position);
    }

    @Override
    public Map<String, Tensor> asMap() {
        Map<String, Tensor> map = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            map.put(names.get(i), tensors.get(i));
        }
        return Collections.unmodifiableMap(map);
    }

    @Override
    public String toString() {
        return asMap() + " from " + route;
    }
}
