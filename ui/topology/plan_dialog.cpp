#include "ui/topology/plan_dialog.h"

#include "model/background.h"
#include "ui/topology/caveat_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>
#include <QThreadPool>

namespace busbar::ui {

using topology::Change;

struct PlanDialog::Preview {
    Preview(const topology::Import& source, const QString& sourceName, const client::Snapshot& target, bool prune)
        : proposal(client::propose(source, target, prune))
    {
        const topology::Plan pruned = prune ? topology::Plan() : client::propose(source, target, true).plan;
        rows = planRows(proposal.plan, pruned, sourceName, target);
        unlisted = (prune ? proposal.plan : pruned).count(Change::Delete);
        obstacles = proposal.plan.obstacles();
        startsFlows = std::ranges::any_of(proposal.plan.flowChanges, &topology::FlowChange::isEnabled);
    }

    /// From the three words for what is, or was, done.
    QString totals(const QStringList& words) const
    {
        QStringList parts;
        for (const Change change : {Change::Create, Change::Update, Change::Delete}) {
            if (const qint64 count = proposal.plan.count(change); count > 0) {
                parts += formatCount(count) + u' ' + words.at(static_cast<qsizetype>(change));
            }
        }
        if (proposal.plan.unchanged > 0) {
            parts += tr("%1 unchanged").arg(formatCount(proposal.plan.unchanged));
        }
        return parts.join(", ");
    }

    client::Proposal proposal;
    std::vector<PlanRow> rows;
    QStringList obstacles;
    qint64 unlisted = 0;
    bool startsFlows = false;
};

namespace {

QCheckBox* planOption(const QString& name, const QString& text = {})
{
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->hide();
    return box;
}

QTableView* planTable(PlanModel* model)
{
    auto* table = named(new QTableView, "plan", PlanDialog::tr("Changes"));
    table->setModel(model);
    styleTable(table);
    table->setFrameShape(QFrame::StyledPanel);
    table->horizontalHeader()->setStretchLastSection(true);
    const int character = table->fontMetrics().averageCharWidth();
    for (int column = 0; const int width : {46, 11, 30}) {
        table->setColumnWidth(column++, width * character);
    }
    rememberLayout(table->horizontalHeader(), "planColumns");
    return table;
}

} // namespace

PlanDialog::PlanDialog(const QString& title, const QString& verb, client::Namespace& target, QWidget* parent)
    : QDialog(parent), m_target(target), m_verb(verb), m_heading(headingLabel({}, 1.15)),
      m_detail(plainLabel({}, State::Muted)), m_top(new QHBoxLayout), m_banner(new Banner),
      m_model(new PlanModel(this)), m_caveats(new CaveatList), m_prune(planOption("prune")),
      m_enableFlows(planOption("enableFlows", tr("Start these &flows, which may then call the hosts listed"))),
      m_partial(planOption("partial", tr("Go on &without the rules that cannot be carried"))), m_status(plainLabel())
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    resize(980, 600);
    m_detail->setObjectName("planSource");
    m_banner->setObjectName("planNotice");
    m_status->setObjectName("planStatus");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Cancel)->setObjectName("cancel");
    m_apply = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    m_apply->setObjectName("applyPlan");

    auto* titles = new QVBoxLayout;
    titles->setSpacing(2);
    for (QLabel* label : {m_heading, m_detail}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // A long name must not widen the dialog.
        titles->addWidget(label);
    }
    m_top->addLayout(titles, 1);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(m_status, 1);
    bottom->addWidget(buttons);

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(8);
    layout->addLayout(m_top);
    layout->addWidget(m_banner);
    layout->addWidget(planTable(m_model), 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_caveats, m_partial, m_enableFlows, m_prune}) {
        layout->addWidget(widget);
    }
    layout->addLayout(bottom);

    connect(buttons, &QDialogButtonBox::accepted, this, &PlanDialog::apply);
    connect(buttons, &QDialogButtonBox::rejected, this, &PlanDialog::reject);
    connect(m_prune, &QCheckBox::toggled, this, &PlanDialog::refresh);
    connect(m_partial, &QCheckBox::toggled, this, &PlanDialog::enableApply);
    connect(&target, &client::Namespace::capabilitiesChanged, this, &PlanDialog::enableApply);
}

void PlanDialog::setHeading(const QString& heading, const QString& detail)
{
    m_heading->setText(heading);
    m_detail->setText(detail);
}

void PlanDialog::addControl(QWidget* control)
{
    m_top->addWidget(control);
}

Reply<PlanDialog::Source> PlanDialog::awaitSource(const QString& doing)
{
    m_source.reset();
    m_banner->dismiss();
    m_prune->hide();
    m_prune->setChecked(false); // The tick was for another list of deletions.
    clear(doing);
    return {this, [this, request = m_requests](const Result<Source>& result) {
                if (request != m_requests) {
                    return;
                }
                if (!result.ok()) {
                    fail(result.error());
                } else if (result.value()->namespaceName.isEmpty() && result.value()->namespaces.size() > 1) {
                    clear({});
                    m_banner->showMessage(State::Info, tr("The file has several namespaces. Choose one."));
                } else {
                    m_source = result.value();
                    refresh();
                }
            }};
}

void PlanDialog::takeSourceFrom(client::Namespace& source)
{
    const Reply<Source> arrival = awaitSource(tr("Reading the entities…"));
    client::takeSnapshot(source, {this, [arrival](const Result<client::Snapshot>& result) {
                                      if (result.ok()) {
                                          arrival(std::make_shared<const topology::Import>(result.value().asSource()));
                                      } else {
                                          arrival(result.error());
                                      }
                                  }});
}

void PlanDialog::clear(const QString& status)
{
    ++m_requests;
    m_preview.reset();
    m_model->setRows({});
    m_caveats->setCaveats({}, {});
    m_enableFlows->hide();
    m_enableFlows->setChecked(false);
    m_partial->hide();
    m_status->setText(status);
    enableApply();
}

void PlanDialog::fail(const Error& error)
{
    clear({});
    m_banner->showError(error);
}

void PlanDialog::refresh()
{
    if (!m_source) {
        return;
    }
    using Computed = std::shared_ptr<const Preview>;
    clear(tr("Comparing…"));
    const Reply<Computed> finish(this, [this, request = m_requests](const Result<Computed>& result) {
        if (request == m_requests && result.ok()) {
            m_preview = result.value();
            showPreview();
        } else if (request == m_requests) {
            fail(result.error());
        }
    });
    const auto compare = [this, finish, source = m_source, name = m_sourceName,
                          prune = m_prune->isChecked()](const Result<client::Snapshot>& target) {
        computeInBackground<Computed>(
            *QThreadPool::globalInstance(), this,
            [source, name, target, prune] {
                return std::make_shared<const Preview>(*source, name, target.value(), prune);
            },
            finish);
    };
    client::takeSnapshot(m_target, {this, compare});
}

void PlanDialog::showPreview()
{
    const client::Proposal& proposal = m_preview->proposal;
    m_model->setRows({m_preview, &m_preview->rows});
    m_caveats->setCaveats(m_preview->obstacles + proposal.gaps, m_source->warnings + proposal.notes);
    m_partial->setVisible(!proposal.gaps.isEmpty());
    m_enableFlows->setVisible(m_preview->startsFlows);
    m_prune->setText(tr("&Delete what is not in %1 (%2), with its messages")
                         .arg(withoutMnemonics(m_sourceName.left(60)), formatCount(m_preview->unlisted)));
    m_prune->setVisible(m_preview->unlisted > 0);

    const QString totals = m_preview->totals({tr("to create"), tr("to update"), tr("to delete")});
    m_status->setText(proposal.plan.isEmpty() ? tr("Nothing to change.") + u' ' + totals : totals);
    const QString refusal = m_target.whyNot(client::Capability::Write);
    if (!refusal.isEmpty() && !proposal.plan.isEmpty()) {
        m_banner->showMessage(State::Info, refusal);
    }
    enableApply();
}

void PlanDialog::enableApply()
{
    const qint64 deletions = m_preview ? m_preview->proposal.plan.count(Change::Delete) : 0;
    m_apply->setText(deletions > 0 ? tr("%1 and delete %2").arg(m_verb, formatCount(deletions)) : m_verb);
    m_apply->setEnabled(m_preview && !m_preview->proposal.plan.isEmpty() && m_preview->obstacles.isEmpty() &&
                        (m_preview->proposal.gaps.isEmpty() || m_partial->isChecked()) &&
                        m_target.whyNot(client::Capability::Write).isEmpty());
    m_apply->setAutoDefault(deletions == 0); // Enter never deletes.
    m_apply->setDefault(deletions == 0);
}

void PlanDialog::apply()
{
    const QString summary = m_preview->totals({tr("created"), tr("updated"), tr("deleted")});
    const auto finish = [this, summary](const Result<QStringList>& result) {
        m_isApplying = false;
        setEnabled(true);
        if (result.ok()) {
            emit applied(summary, result.value());
            accept();
        } else {
            m_banner->showError(result.error());
            refresh(); // Azure may have done a part of it.
        }
    };
    m_isApplying = true;
    setEnabled(false);
    m_status->setText(tr("Applying…"));
    const auto start = m_enableFlows->isChecked() ? client::FlowStart::AsInTopology : client::FlowStart::LeaveDisabled;
    client::applyPlan(m_target, m_preview->proposal.plan, start, {this, finish});
}

void PlanDialog::reject()
{
    if (!m_isApplying) {
        QDialog::reject();
    }
}

} // namespace busbar::ui
