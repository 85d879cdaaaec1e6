#include "topology/files.h"

#include "rules/router.h"
#include "topology/arm_format.h"
#include "topology/busbar_format.h"
#include "topology/emulator_format.h"
#include "topology/explorer_format.h"
#include "topology/flows.h"
#include "topology/text.h"

#include <QSet>

namespace busbar::topology {
namespace {

Import readByFormat(const QString& text, const ReadOptions& options)
{
    if (QStringView(text).trimmed().startsWith('<')) {
        return readExplorerFormat(text, options);
    }
    const Json document = parseUntidyJson(text);
    if (isBusbarFormat(document)) {
        return {.topology = readBusbarFormat(document), .listsFlows = true};
    }
    if (isEmulatorFormat(document)) {
        return readEmulatorFormat(document, options);
    }
    if (isArmFormat(document)) {
        return readArmFormat(document, options);
    }
    throw Error(ErrorKind::InvalidArgument,
                isArmParameters(document)
                    ? "This holds the parameters of an ARM template. Give the template too."
                    : "This is not Busbar's JSON, which has the key 'busbarTopology', nor the emulator's Config.json, "
                      "which has 'UserConfig', nor an ARM template, which has 'resources'.");
}

void checkTopology(const Topology& topology, RuleCheck ruleCheck)
{
    QSet<QString> seen;
    const auto check = [&](const QString& label, const QString& key, const auto& validateIt) {
        try {
            validateIt();
            if (seen.contains(key)) {
                throw Error(ErrorKind::InvalidArgument,
                            "The name is used twice. Letter case does not tell names apart.");
            }
            seen.insert(key);
        } catch (const Error& error) {
            throw error.within(label);
        }
    };
    for (const EntityDescription& entity : topology.entities) {
        check(describe(entity), entity.address.key(), [&] {
            validate(entity);
            if (ruleCheck == RuleCheck::Enforced) {
                std::ranges::for_each(entity.rules, rules::validate);
            }
        });
    }
    for (Flow flow : flowsOf(topology)) {
        const QString label = QString("flow '%1'").arg(flow.name);
        flow.enabled = false; // Until then it may lack its secrets.
        check(label, label.toLower(), [&] { validate(flow); });
    }
}

} // namespace

Topology Import::over(const Topology& current) const
{
    QHash<QString, const EntityDescription*> kept;
    for (const Address& address : implied) {
        kept.insert(address.key(), nullptr);
    }
    for (const EntityDescription& entity : current.entities) {
        if (const auto found = kept.find(entity.address.key()); found != kept.end()) {
            *found = &entity;
        }
    }
    Topology result = topology;
    for (EntityDescription& entity : result.entities) {
        const EntityDescription* existing = kept.value(entity.address.key());
        if (!existing || existing->kind != entity.kind) {
            continue;
        }
        entity.settings = existing->settings;
        QSet<QString> listed;
        for (const Rule& rule : entity.rules) {
            listed.insert(rule.name.toLower());
        }
        std::ranges::copy_if(existing->rules, std::back_inserter(entity.rules), [&](const Rule& rule) {
            return rule != Rule::matchAll() && !listed.contains(rule.name.toLower());
        });
    }
    return result;
}

Import read(const QByteArray& bytes, const ReadOptions& options)
{
    checkFileSize(bytes.size());
    Import import = readByFormat(decodeText(bytes), options);
    checkTopology(import.topology, options.ruleCheck);
    if (import.format != Format::Arm && !(options.parameterFiles + options.parameters).isEmpty()) {
        import.warnings += "The parameters are not used: only an ARM template has any.";
    }
    if (import.format == Format::Busbar && !options.namespaceName.isEmpty()) {
        import.warnings += "The choice of namespace is not used: Busbar's JSON describes just one.";
    }
    return import;
}

Import readFile(const QString& path, const ReadOptions& options)
{
    try {
        return read(readBytes(path), options);
    } catch (const Error& error) {
        QString advice;
        if (path.endsWith(".bicep", Qt::CaseInsensitive)) {
            advice = " Busbar reads Bicep once it is compiled: run 'bicep build', and give it the JSON.";
        } else if (path.endsWith(".tf", Qt::CaseInsensitive)) {
            advice = " Busbar writes Terraform but does not read it.";
        }
        throw Error(error.kind(), error.message() + advice).within(path);
    }
}

bool isParameterFile(const QString& path)
{
    try {
        return isArmParameters(parseUntidyJson(decodeText(readBytes(path))));
    } catch (const Error&) {
        return false;
    }
}

QByteArray toBusbarJson(const Topology& topology)
{
    return printJson(writeBusbarFormat(topology), 2) + '\n';
}

} // namespace busbar::topology
