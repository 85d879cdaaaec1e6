#include "topology/arm/functions.h"

#include <QUuid>

namespace busbar::topology::arm {
namespace {

constexpr const char* noId = "00000000-0000-0000-0000-000000000000";

Datum standIn(const QString& text, const QString& function)
{
    return Datum(text).assuming({QString("'%1' for %2").arg(text, function)});
}

Datum standInObject(const QString& function, std::initializer_list<std::pair<QString, QString>> members)
{
    Datum::Members object;
    for (const auto& [name, text] : members) {
        object.emplace_back(name, standIn(text, function + "()." + name));
    }
    return object;
}

QString subscriptionPath()
{
    return QString("/subscriptions/") + noId;
}

QString groupPath()
{
    return subscriptionPath() + "/resourceGroups/group";
}

QUuid hashOfArguments(Call& call)
{
    QString all;
    for (const Datum& argument : call.arguments()) {
        all += call.printed(argument) + u'-';
    }
    return QUuid::createUuidV5(QUuid(), all);
}

/// The scope before the type is made up without notice: entities are named only by the parts after it.
Datum resourceId(Call& call)
{
    QString id;
    QStringList types;
    for (const Datum& argument : call.arguments()) {
        const QString& text = call.text(argument);
        if (!id.isEmpty()) {
            id += u'/' + (types.isEmpty() ? text : types.takeFirst() + u'/' + text);
        } else if (text.indexOf(u'/') > 0) {
            call.budget().spend(text.count(u'/'));
            types = text.split(u'/', Qt::SkipEmptyParts);
            id = groupPath() + "/providers/" + types.takeFirst();
        }
    }
    return id;
}

Datum resourceGroup(Call& call)
{
    call.budget().spend(20);
    return standInObject("resourceGroup", {{"name", "group"}, {"location", "westeurope"}, {"id", groupPath()}});
}

Datum azureSubscription(Call& call)
{
    call.budget().spend(20);
    return standInObject(
        "subscription",
        {{"subscriptionId", noId}, {"tenantId", noId}, {"displayName", "subscription"}, {"id", subscriptionPath()}});
}

Datum deployment(Call& call)
{
    call.budget().spend(20);
    return standInObject("deployment", {{"name", "deployment"}, {"location", "westeurope"}});
}

Datum uniqueString(Call& call)
{
    return standIn(hashOfArguments(call).toString(QUuid::Id128).right(13), "uniqueString()");
}

Datum guid(Call& call)
{
    return standIn(hashOfArguments(call).toString(QUuid::WithoutBraces), "guid()");
}

constexpr std::array standIns{
    Function{"resourcegroup", 0, 0, resourceGroup},
    Function{"subscription", 0, 0, azureSubscription},
    Function{"deployment", 0, 0, deployment},
    Function{"uniquestring", 1, Function::many, uniqueString},
    Function{"guid", 1, Function::many, guid},
    Function{"newguid", 0, 0, [](Call&) { return standIn(noId, "newGuid()"); }},
    Function{"utcnow", 0, 1, [](Call&) { return standIn("20000101T000000Z", "utcNow()"); }},
    Function{"resourceid", 2, Function::many, resourceId},
    Function{"subscriptionresourceid", 2, Function::many, resourceId},
    Function{"extensionresourceid", 3, Function::many, resourceId},
};

} // namespace

std::span<const Function> standInFunctions()
{
    return standIns;
}

} // namespace busbar::topology::arm
