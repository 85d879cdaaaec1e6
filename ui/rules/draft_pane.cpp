#include "ui/rules/draft_pane.h"

#include "ui/rules/editor/rule_editor.h"
#include "ui/rules/finding_list.h"
#include "ui/rules/trial/replay_view.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QPushButton>
#include <QShortcut>
#include <QStackedWidget>

namespace busbar::ui {
namespace {

/// A scroll area follows Tab by itself, but not the focus that a new row takes.
QWidget* scrollingToFocus(QWidget* content)
{
    auto* area = qobject_cast<QScrollArea*>(scrolling(content));
    QObject::connect(qApp, &QApplication::focusChanged, area, [area, content](QWidget*, QWidget* now) {
        if (content->isAncestorOf(now)) {
            QTimer::singleShot(0, now, [area, now] { area->ensureWidgetVisible(now, 0, 12); }); // Once it is laid out.
        }
    });
    return area;
}

} // namespace

DraftPane::DraftPane(Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_editorOrEmpty(new QStackedWidget), m_editor(new RuleEditor(workbench)),
      m_findings(new FindingList), m_banner(new Banner),
      m_revert(named(new QPushButton(tr("Revert")), "revertRules", {})),
      m_save(named(new QPushButton(tr("Save")), "saveRules", {}))
{
    auto* empty = new EmptyState("funnel");
    empty->setText(tr("No rules"), tr("A rule says which of the topic's messages this subscription gets."));
    connect(empty->addButton(tr("Add a rule")), &QPushButton::clicked, this, &DraftPane::addRequested);
    m_editorOrEmpty->addWidget(scrollingToFocus(m_editor));
    m_editorOrEmpty->addWidget(empty);
    m_findings->setMaximumHeight(fontMetrics().height() * 11);
    m_findings->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    m_revert->setToolTip(tr("Drop the edits to all of this subscription's rules"));
    m_save->setToolTip(tr("Save all of this subscription's rules (Ctrl+S)"));
    m_save->setDefault(true);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_revert);
    buttons->addWidget(m_save);
    m_replay = new ReplayView(workbench, buttons);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_editorOrEmpty, 1);
    layout->addWidget(m_findings);
    layout->addWidget(m_banner); // Beside Save, and where it moves nothing that the user is working on.
    layout->addWidget(m_replay);

    connect(m_revert, &QPushButton::clicked, this, &DraftPane::revertRequested);
    connect(m_save, &QPushButton::clicked, this, &DraftPane::saveRequested);
    new QShortcut(tr("Ctrl+."), this, m_findings, &FindingList::takeFirstOffer);
}

void DraftPane::showRule(const Rule* rule)
{
    m_editor->setRule(rule ? *rule : Rule());
    m_editorOrEmpty->setCurrentIndex(rule ? 0 : 1);
}

void DraftPane::showFindings(std::vector<rules::Finding> findings, const QString& subscription, const Rule* shown)
{
    const auto isShown = [&](const rules::Finding& finding) {
        return finding.subscription == subscription && shown && finding.rule == shown->name;
    };
    std::ranges::stable_sort(findings, {}, [&](const rules::Finding& finding) {
        return std::tuple(finding.severity != rules::Severity::Error, !isShown(finding), finding.severity);
    });

    std::vector<Advice> advice;
    for (const rules::Finding& finding : findings) {
        if (finding.subscription == subscription) {
            advice.push_back(adviceFor(finding, isShown(finding) ? QString() : finding.rule, m_workbench,
                                       std::bind_front(&DraftPane::fixChosen, this)));
        } else {
            advice.push_back(adviceFor(finding, finding.subscription, m_workbench, {}));
        }
    }
    m_findings->setAdvice(std::move(advice));
    std::erase_if(findings, std::not_fn(isShown));
    m_editor->underline(findings);
}

void DraftPane::setUnsaved(bool unsaved, const QString& whyNotSave)
{
    m_revert->setEnabled(unsaved);
    allow(m_save, unsaved, whyNotSave);
}

} // namespace busbar::ui
