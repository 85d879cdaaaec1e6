#include "cli/topology/topology_file.h"

#include "cli/console.h"

namespace busbar::cli {
namespace {

QString assignment(const QString& text)
{
    if (text.indexOf(u'=') < 1) {
        throw Error(ErrorKind::InvalidArgument, "Write it as NAME=VALUE.");
    }
    return text;
}

} // namespace

std::vector<Option> withTopologyFileOptions(std::vector<Option> options)
{
    options.push_back({"--namespace", "NAME", "The namespace to read, if the file has several"});
    options.push_back({"--parameters", "FILE", "A parameter file for an ARM template", Option::Use::Repeated});
    options.push_back({"--parameter", "NAME=VALUE", "One parameter of an ARM template", Option::Use::Repeated});
    return options;
}

topology::Import readTopologyFile(const QString& path, const Arguments& arguments, topology::RuleCheck check)
{
    const std::vector<QString> parameters = arguments.readAll("--parameter", assignment);
    const topology::ReadOptions options{arguments.read("--namespace", someText).value_or(""),
                                        arguments.all("--parameters"),
                                        {parameters.begin(), parameters.end()},
                                        check};
    topology::Import import =
        path == "-" ? topology::read(readInput(path), options) : topology::readFile(path, options);
    std::ranges::for_each(import.warnings, printWarning);
    return import;
}

} // namespace busbar::cli
