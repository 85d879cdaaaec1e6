#pragma once

#include "cli/command.h"
#include "topology/files.h"

/// What every command that reads a topology file shares.
namespace busbar::cli {

/// The given options, followed by `--namespace`, `--parameters` and `--parameter`.
std::vector<Option> withTopologyFileOptions(std::vector<Option> options);

/// Reads the file as those options say, and prints its warnings. `-` is standard input. Throws Error.
topology::Import readTopologyFile(const QString& path, const Arguments& arguments,
                                  topology::RuleCheck check = topology::RuleCheck::Enforced);

} // namespace busbar::cli
