package dev.landfall.target.inspect;

import java.util.List;

public record Inspection(int tables, long files, long faults, List<Finding> findings) {}
