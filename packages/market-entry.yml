url: https://github.com/OWNER/REPO/tree/main/packages/dsh-stall-guard
name: OWNER/REPO#dsh-stall-guard
category: session
description:
  en: Notices when a turn stalls, hangs or loops, and resumes it, with fallback models, a panel of jobs and webhook notices.
  zh: 发现轮次中断、卡住或陷入循环并续跑，带有备用模型、任务面板和 Webhook 通知。
icon: https://raw.githubusercontent.com/OWNER/REPO/main/packages/dsh-stall-guard/icon.png
tarball: https://github.com/OWNER/REPO/releases/latest/download/dsh-stall-guard-universal.tgz
