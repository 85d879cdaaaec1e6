#include "topology/arm/resources.h"

#include "topology/arm/scope.h"
#include "topology/loose_object.h"

#include <QRegularExpression>
#include <QSet>

namespace busbar::topology::arm {
namespace {

constexpr qsizetype maxNameLength = 1024;

constexpr std::array allKinds{ResourceKind::Namespace, ResourceKind::Queue, ResourceKind::Topic,
                              ResourceKind::Subscription, ResourceKind::Rule};

bool isDeployment(const QString& type)
{
    return type.compare("Microsoft.Resources/deployments", Qt::CaseInsensitive) == 0;
}

bool isServiceBus(const QString& type)
{
    return type.startsWith("Microsoft.ServiceBus/", Qt::CaseInsensitive);
}

/// Nothing for one that is no part of a topology. A misspelt type is an Error, since it may be a rule's.
std::optional<ResourceKind> kindOfType(const QString& type)
{
    static const QRegularExpression others(
        R"(/(authorizationRules|network\w+|private\w+|\w+Config\w*|ipFilterRules|virtualNetworkRules|eventHubs|)"
        R"(messagingPlan|providers)(/|\z))",
        QRegularExpression::CaseInsensitiveOption);
    QStringList valid;
    for (const ResourceKind kind : allKinds) {
        valid += typeOf(kind);
        if (type.compare(valid.last(), Qt::CaseInsensitive) == 0) {
            return kind;
        }
    }
    if (type.size() > maxNameLength || !type.contains(others)) {
        fail(QString("The type '%1' is unknown. Valid types: %2.").arg(type.left(200), valid.join(", ")));
    }
    return std::nullopt;
}

/// What a resource is or, if it is a deployment, holds, as far as that shows without evaluating it.
struct Contents {
    bool matters = false;
    bool subscriptions = false;
    bool rules = false;
};

/// Where a resource stands.
struct Place {
    Scope& scope;
    const Binding* bound = nullptr;
    QString parentType;
    QStringList parentNames;
};

class Expander {
public:
    explicit Expander(Budget& budget) : m_budget(budget) {}

    void walk(const Json& holder, const Place& place)
    {
        const Budget::Level level(m_budget);
        const Json& resources = place.scope.field(holder, "resources");
        if (!resources.is_null() && !resources.is_structured()) {
            fail("The resources must be a list, in square brackets.");
        }
        for (const Json& resource : resources) {
            m_budget.spend(1);
            try {
                visit(resource, place);
            } catch (const Error& error) {
                const Json& name = place.scope.field(resource, "name");
                throw error.within(name.is_string() ? QString("resource '%1'").arg(scalarText(name).left(120))
                                                    : "a resource without a name");
            }
        }
    }

    Expansion finish()
    {
        const bool hasSubscriptions =
            std::ranges::count(m_expansion.resources, ResourceKind::Subscription, &Resource::kind) > 0;
        for (const QString& assumption : std::as_const(m_expansion.assumptions)) {
            if (hasSubscriptions && m_behindRules.contains(assumption) && !m_behindSubscriptions.contains(assumption)) {
                fail(QString("Which rules there are would be a guess, from assuming %1. Give the value in a parameter "
                             "file.")
                         .arg(assumption));
            }
        }
        m_expansion.warnings.removeDuplicates();
        return std::move(m_expansion);
    }

private:
    void visit(const Json& resource, const Place& place)
    {
        Scope& scope = place.scope;
        requireObject(resource);
        if (scope.field(resource, "existing") == true) {
            return;
        }
        const QString ownType = scope.evaluate(scope.field(resource, "type"), place.bound).text().trimmed();
        const bool isChild = !ownType.contains(u'/') || !ownType.section(u'/', 0, 0).contains(u'.');
        if (isChild && place.parentType.isEmpty()) {
            fail(QString("The type '%1' needs its provider, as in %2.")
                     .arg(ownType.left(200), typeOf(ResourceKind::Queue)));
        }
        const QString type = isChild ? place.parentType + u'/' + ownType : ownType;
        m_budget.spend(10 + type.size() / 8);
        const std::optional<ResourceKind> kind = isServiceBus(type) ? kindOfType(type) : std::nullopt;
        if (isServiceBus(type) && !kind) {
            m_expansion.warnings += QString("Resources of the type %1 are left out.").arg(type.left(200));
            return;
        }
        if (!kind && !contentsOf(resource, scope).matters) {
            return;
        }
        const Assumptions assumed =
            scope.forEachCopy(resource, place.bound, [&](const Binding* bound, bool isDeployed) {
                const Place here{scope, bound, type, place.parentNames};
                if (kind) {
                    visitEntity(resource, *kind, here, isDeployed);
                } else if (!isDeployment(type)) {
                    walk(resource, {scope, bound, type});
                } else if (isDeployed) {
                    visitDeployment(resource, here);
                }
            });
        assume(assumed);
        const Contents own{true, kind == ResourceKind::Subscription, kind == ResourceKind::Rule};
        if (const Contents contents = kind ? own : contentsOf(resource, scope);
            contents.subscriptions || contents.rules) {
            (contents.subscriptions ? m_behindSubscriptions : m_behindRules) += QSet(assumed.begin(), assumed.end());
        }
    }

    /// A false condition drops the resource alone, not its children.
    void visitEntity(const Json& resource, ResourceKind kind, const Place& place, bool isDeployed)
    {
        Scope& scope = place.scope;
        if (!isDeployed && scope.field(resource, "resources").empty()) {
            return;
        }
        const Datum name = scope.evaluate(scope.field(resource, "name"), place.bound);
        if (name.text().size() > maxNameLength) { // Each resource below it would repeat it.
            name.refuse(QString("The name has more than %1 characters.").arg(maxNameLength));
        }
        m_budget.spend(10 + name.text().size() / 32 + name.text().count(u'/'));
        QStringList names = name.text().split(u'/');
        const qsizetype levels = typeOf(kind).count(u'/');
        if (names.size() < levels) {
            names = place.parentNames + names;
        }
        if (names.size() != levels) {
            name.refuse(QString("The name '%1' needs %2 parts for the type %3. Write ~ for a / within a part.")
                            .arg(names.join(u'/').left(300), QString::number(levels), typeOf(kind)));
        }
        if (isDeployed) {
            assume(name.assumptions());
            const Datum properties = kind == ResourceKind::Namespace
                                         ? Datum()
                                         : scope.evaluateLazily(scope.field(resource, "properties"), place.bound);
            m_expansion.resources.push_back({kind, names, properties, &resource});
        }
        walk(resource, {scope, place.bound, typeOf(kind), names});
    }

    void visitDeployment(const Json& deployment, const Place& place)
    {
        Scope& scope = place.scope;
        const Json& nested = scope.field(scope.field(deployment, "properties"), "template");
        if (!nested.is_object()) {
            const Datum name = scope.evaluateLazily(scope.field(deployment, "name"), place.bound);
            m_expansion.warnings +=
                QString("The deployment '%1' is left out: its template is linked, and Busbar fetches nothing.")
                    .arg(name.is(Datum::Type::Text) ? name.text().left(100) : "?");
        } else if (const std::unique_ptr<Scope> inner = scope.enter(deployment, place.bound)) {
            walk(nested, {*inner});
        } else {
            walk(nested, {scope, place.bound});
        }
    }

    Contents contentsOf(const Json& resource, Scope& scope)
    {
        if (const auto known = m_contents.find(&resource); known != m_contents.end()) {
            return known->second;
        }
        const Json& written = scope.field(resource, "type");
        const QString type = written.is_string() ? scalarText(written).trimmed().toLower() : QString();
        const Json& nested = scope.field(scope.field(resource, "properties"), "template");
        Contents contents{isServiceBus(type) || type.startsWith(u'[') || (isDeployment(type) && !nested.is_object()),
                          type.endsWith("subscriptions"), type == "rules" || type.endsWith("/rules")};
        if (scope.field(resource, "existing") == true) {
            contents = {};
        }
        for (const Json& child : scope.field(isDeployment(type) ? nested : resource, "resources")) {
            const Contents inner = child.is_object() ? contentsOf(child, scope) : Contents();
            contents = {contents.matters || inner.matters, contents.subscriptions || inner.subscriptions,
                        contents.rules || inner.rules};
        }
        m_contents.insert({&resource, contents});
        return contents;
    }

    void assume(const Assumptions& assumptions)
    {
        for (const QString& assumption : assumptions) {
            if (!m_assumed.contains(assumption)) {
                m_assumed.insert(assumption);
                m_expansion.assumptions += assumption;
            }
        }
    }

    Budget& m_budget;
    Expansion m_expansion;
    std::map<const Json*, Contents> m_contents;
    QSet<QString> m_assumed;
    QSet<QString> m_behindSubscriptions; ///< The assumptions that decided whether one exists.
    QSet<QString> m_behindRules;
};

} // namespace

QString typeOf(ResourceKind kind)
{
    static const std::array<QString, allKinds.size()> types = [] {
        const QString space = "Microsoft.ServiceBus/namespaces";
        return std::array<QString, allKinds.size()>{space, space + "/queues", space + "/topics",
                                                    space + "/topics/subscriptions",
                                                    space + "/topics/subscriptions/rules"};
    }();
    return types.at(static_cast<std::size_t>(kind));
}

Expansion expand(const Json& document, const Datum& arguments, Budget& budget)
{
    Scope scope(document, arguments, budget);
    Expander expander(budget);
    expander.walk(document, {scope});
    return expander.finish();
}

} // namespace busbar::topology::arm
