package dev.tensite.core.model;

import dev.tensite.Port;
import java.util.List;
import java.util.Map;

/**
 * What a model file holds.
 *
 * @param operators how often each operator occurs, by name
 * @param unsupported one short phrase for each thing that keeps the model from running
 */
public record ModelSummary(
        List<Port> inputs,
        List<Port> outputs,
        Map<String, String> metadata,
        Map<String, Integer> operators,
        List<String> unsupported) {}
