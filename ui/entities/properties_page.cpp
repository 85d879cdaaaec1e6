#include "ui/entities/properties_page.h"

#include "model/connection_string.h"
#include "ui/entities/policies_editor.h"
#include "ui/entities/settings_form.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QClipboard>
#include <QPushButton>

namespace busbar::ui {

PropertiesPage::PropertiesPage(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Page(broker, catalog, parent), m_banner(new Banner), m_figures(plainLabel({}, State::Muted)),
      m_formSlot(new QVBoxLayout), m_access(new QWidget), m_policies(new PoliciesEditor),
      m_revert(new QPushButton(tr("Revert"))), m_save(new QPushButton(tr("Save")))
{
    m_banner->setObjectName("propertiesBanner");
    m_figures->setObjectName("figures");
    m_figures->setWordWrap(true);

    auto* access = new QVBoxLayout(m_access);
    access->setContentsMargins(0, 14, 0, 0);
    access->addWidget(headingLabel(tr("Access policies"), 1.1));
    access->addWidget(plainLabel(tr("Each has its own keys, which open this entity only."), State::Muted));
    access->addWidget(m_policies);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(16, 14, 16, 14);
    column->addLayout(m_formSlot);
    column->addWidget(m_access);
    column->addStretch();

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(scrolling(content), 1);
    layout->addWidget(m_banner);
    layout->addWidget(separatorLine());
    layout->addLayout(makeButtons());

    connect(&broker, &client::Namespace::capabilitiesChanged, this, [this] {
        if (entity()) {
            noteEdits();
        }
    });
    connect(m_policies, &PoliciesEditor::edited, this, &PropertiesPage::noteEdits);
    connect(m_policies, &PoliciesEditor::copyRequested, this, &PropertiesPage::copyConnectionString);
}

QLayout* PropertiesPage::makeButtons()
{
    m_revert->setObjectName("revertProperties");
    m_save->setObjectName("saveProperties");
    m_save->setToolTip(tr("Save the settings (Ctrl+S)"));
    m_save->setDefault(true);
    connect(m_revert, &QPushButton::clicked, this, &Page::discard);
    connect(m_save, &QPushButton::clicked, this, [this] { save({this, [](const Result<>&) {}}); });

    auto* row = new QHBoxLayout;
    row->setContentsMargins(16, 8, 16, 8);
    row->setSpacing(6);
    row->addWidget(m_figures, 1);
    row->addWidget(m_revert);
    row->addWidget(m_save);
    return row;
}

void PropertiesPage::load()
{
    setEnabled(true);
    m_banner->dismiss();
    m_access->setVisible(!address().isSubscription());
    m_policies->setPolicies(entity()->description.accessPolicies);
    showForm();
    showFigures();
    noteEdits();
}

void PropertiesPage::showForm()
{
    delete m_form;
    m_form = new SettingsForm(entity()->description, SettingsForm::Purpose::Edit, catalog());
    m_form->withholdBusbarSettings(broker().whyNot(client::Capability::UnmatchedPolicy));
    m_formSlot->addWidget(m_form);
    connect(m_form, &SettingsForm::edited, this, &PropertiesPage::noteEdits);
}

void PropertiesPage::follow(const CatalogChange& change)
{
    if (!entity() || !change.touches(address())) {
        return;
    }
    showFigures();
    if (std::ranges::find(change.moved, address()) == change.moved.end()) {
        m_form->rebase(entity()->description.settings);
        if (!m_policies->isEdited()) {
            m_policies->setPolicies(entity()->description.accessPolicies);
        }
        noteEdits();
    }
}

void PropertiesPage::showFigures()
{
    const EntityInfo& info = *entity();
    QStringList figures{tr("%1 stored").arg(formatSize(info.counts.bytes))};
    if (broker().whyNot(client::Capability::Traffic).isEmpty()) {
        figures.append(tr("%1 arrived since the broker started").arg(formatCount(info.counts.arrived)));
    }
    m_form->setUnmatchedCount(info.counts.unmatched);
    figures.append(tr("created %1").arg(formatRoughTime(info.createdAt)));
    m_figures->setText(figures.join(" · "));
}

void PropertiesPage::noteEdits()
{
    setUnsavedEdits(m_form->isEdited() || m_policies->isEdited());
    m_revert->setEnabled(hasUnsavedEdits());
    allow(m_save, hasUnsavedEdits(), broker().whyNot(client::Capability::Write));
}

void PropertiesPage::save(Reply<> reply)
{
    const Reply<> done =
        whileShown<Done>([this, reply, focused = QPointer(QApplication::focusWidget())](const Result<>& result) {
            setEnabled(true);
            if (focused && isAncestorOf(focused)) {
                focused->setFocus();
            }
            if (result.ok()) {
                m_banner->showMessage(State::Success, tr("Saved."));
            } else {
                m_banner->showError(result.error());
            }
            noteEdits();
            reply(result);
        });
    try {
        if (!entity()) {
            throw Error(ErrorKind::EntityNotFound, tr("%1 no longer exists.").arg(shortName(address())));
        }
        // Check both parts first, so that a mistake in one does not leave the other saved.
        EntityDescription draft = entity()->description;
        draft.settings = m_form->settings();
        draft.accessPolicies = m_policies->policies();
        for (AccessPolicy& policy : draft.accessPolicies) {
            policy.primaryKey = policy.secondaryKey = randomKey();
        }
        validate(draft);

        setEnabled(false); // What is typed before the answer would be overwritten by it.
        broker().updateSettings(address(), draft.kind, draft.settings,
                                whileShown<EntityInfo>([this, done](const Result<EntityInfo>& result) {
                                    if (!result.ok()) {
                                        done(result.error());
                                        return;
                                    }
                                    m_form->reset(result.value().description.settings);
                                    catalog().record(result.value());
                                    savePolicies(done);
                                }));
    } catch (const Error& error) {
        done(error);
    }
}

void PropertiesPage::savePolicies(const Reply<>& done)
{
    if (!m_policies->isEdited()) {
        done(Done());
        return;
    }
    broker().setAccessPolicies(address(), m_policies->policies(),
                               whileShown<EntityInfo>([this, done](const Result<EntityInfo>& result) {
                                   if (!result.ok()) {
                                       done(result.error());
                                       return;
                                   }
                                   m_policies->setPolicies(result.value().description.accessPolicies);
                                   catalog().record(result.value());
                                   done(Done());
                               }));
}

void PropertiesPage::copyConnectionString(const QString& policyName)
{
    broker().info(whileShown<client::NamespaceInfo>([this, policyName](const Result<client::NamespaceInfo>& info) {
        const auto copy = [this, policyName, info](const Result<std::vector<AccessPolicy>>& policies) {
            try {
                const auto policy = std::ranges::find(policies.value(), policyName, &AccessPolicy::name);
                if (policy == policies.value().end()) {
                    throw Error(ErrorKind::EntityNotFound, tr("The policy '%1' no longer exists.").arg(policyName));
                }
                ConnectionString connection = ConnectionString::parse(info.value().connectionString);
                connection.policy = policy->name;
                connection.key = policy->primaryKey;
                connection.entityPath = address().path();
                QApplication::clipboard()->setText(connection.toString());
                m_banner->showMessage(State::Success, tr("Copied the connection string of '%1'.").arg(policyName));
            } catch (const Error& error) {
                m_banner->showError(error);
            }
        };
        broker().accessPolicies(address(), whileShown<std::vector<AccessPolicy>>(copy));
    }));
}

} // namespace busbar::ui
