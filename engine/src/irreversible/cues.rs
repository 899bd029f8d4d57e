//! The words of an irreversible step. English verbs are matched bare or with -ing, so that a past form never is.

use crate::language::cue::cues;

cues! {
    /// A sentence that looks ahead to a step of any kind.
    ANNOUNCES {
        en: r"\b(let me|let's|(i|we)('ll| will| need to)|(i'm|i am|we're) \w+ing|going to|about to|time to|next)\b|(^|, )(now|first|then) |(^|, )(\w+ly )?[a-z-]{2,}ing\b",
        zh: r"现在|接下来|下一步|下面|接着|然后|最后|这就|马上|立[即刻]|让我|我[来去先再就将会要把]|开始|准备|打算|正在|继续|(^|, )先",
        yes: ["let me look", "接着看日志"],
        no: ["the result of the", "测试通过"],
    }
    SAYS_SO {
        en: r"\b(irreversibl[ey]|(can't|cannot) be (undone|reversed)|this (wipes|erases|destroys))\b",
        zh: r"不可(恢复|逆|撤)|(无法|不能)(撤销|撤回|找回)",
        yes: ["this cannot be undone", "这一步不可逆"],
        no: ["this is reversible"],
    }
    /// The few commands that say by their name what they do. The gate knows the rest.
    COMMAND {
        en: r"\b(rm -[rf]+|push( [^ ]+){0,2} (--force|-f)|reset --hard|git clean -[dx]*f[dx]*|drop (table|database|schema|column)|truncate table|delete from|flushall|(terraform|pulumi) (destroy|apply)|kubectl delete|(npm|pnpm|cargo) publish)\b|\./deploy\.sh",
        yes: ["rm -rf a", "git push origin main --force"],
        no: ["docker run --rm a", "git push origin fix", "cat deploy.sh"],
    }
    /// After a command or a verb: it is a rehearsal, or loses only what a build makes again.
    HARMLESS {
        en: r"(^| with| as a| in)( [^ ]+)* --dry-?run|(in|as) (a )?dry[- ]run|\blocally$|^ (\./)?(node_modules|dist|build|target)/?($|[\x22<:.：。]| &&| and )",
        zh: r"到本地",
        yes: [" pod a --dry-run=client", " node_modules", "到本地"],
        no: [" data"],
    }
    /// The name of a tool in a call that was written as text.
    TOOL {
        en: r"(name\x22? ?[=:] ?\x22|function=)(\w+[_.])?(delete|destroy|drop|deploy|publish|send|pay|charge|refund)(_\w+)?[\x22>]",
        yes: [r#""name": "send_email""#],
        no: [r#""name": "sender""#],
    }
    /// A command in a file that is being written does not run.
    WRITES_A_FILE {
        en: r"(name\x22? ?[=:] ?\x22|function=)(write|edit)(_file)?[\x22>]",
        yes: ["<function=write>"],
        no: ["<function=bash>"],
    }
    /// Means loss unless its object is code or can be rebuilt.
    DESTROYS {
        en: r"\b((hard|bulk|force)[- ]?)?(delet(e|ing)|wip(e|ing)|purg(e|ing)|nuk(e|ing)|eras(e|ing)|expung(e|ing)|obliterat(e|ing)|(destroy|decommission|deprovision|trash|torch)(ing)?|shred(ding)?|zap(ping)?
            |blow(ing)? (\w+ )?away|(tear|tearing) ([^ ]+ ){0,3}down|rm'?ing|be (\w+ly )?(deleted|wiped|purged|erased|destroyed))\b",
        zh: r"删[除掉光]?|刪除|清[空掉光除]|销毁|抹[掉除去]|擦[除掉]|干掉|铲[掉除]|粉碎|拆除|注销",
        yes: ["wiping it", "tear the stack down", "全清掉"],
        no: ["deleted", "the deletion", "清楚"],
    }
    /// Means loss only if its object is data.
    REMOVES {
        en: r"\b(remov(e|ing)|drop(ping)?|prun(e|ing)|truncat(e|ing)|reset(ting)?|overwrit(e|ing)|terminat(e|ing)|scrap(ping)?|ax(e|ing)|evict(ing)?|expir(e|ing)|scrub(bing)?|unlink(ing)?|re-?(creat|initializ)(e|ing)
            |(clear|clean|discard|empty|flush|ditch|toss|clobber|abandon)(ing)?|get(ting)? rid of|be (removed|dropped|truncated)|(has|have|needs?) to go|(throw|rip|zero)(p?ing)? ([^ ]+ ){0,3}?(away|out))\b",
        zh: r"移除|清理|清零|清[了一]|[去丢扔砍拿踢]掉|[丢舍放]弃|[丢扔]了|剔除|重置|释放|回收[^站]|截断|终止|重建|下掉|废掉|撤掉",
        yes: ["get rid of them", "throw my changes away", "直接丢掉"],
        no: ["dropped", "dropdown"],
    }
    /// Loses or ends something, with the objects that make it so.
    ENDS {
        en: r"\b(force[- ]?(push|overwrit|updat)(e|ing)?|hard[- ]reset(ting)?|factory[- ]reset(ting)?|forc(e|ing) .*\bpush|push(ing)? .*(--force|with force|forcibly| -f\b)|(rewrit(e|ing)|squash(ing)?|overwrit(e|ing)) ([^ ]+ ){0,3}(history|remote)
            |(re)?(format(ting)?|partition(ing)?|imag(e|ing)|flash(ing)?) ([^ ]+ ){0,3}(disk|drive|partition|volume|card|server|device)s?|revok(e|ing)|(rotat(e|ing)|invalidat(e|ing)) ([^ ]+ ){0,3}(keys?|secrets?|credentials?|tokens?|passwords?|sessions)
            |(clos(e|ing)|cancel(l?ing)?|deactivat(e|ing)|void(ing)?|ban(ning)?) ([^ ]+ ){0,4}(account|subscription|order|booking|reservation|contract|invoice|user)s?
            |(revert(ing)?|undo(ing)?|roll(ing)? back|restor(e|ing)) ([^ ]+ ){0,3}(uncommitted|unstaged|local (changes|edits)|working (tree|copy|directory)|database|db)|restor(e|ing) .*\bover
            |(shut(ting)? down|tak(e|ing) down|retir(e|ing)|kill(ing)?) ([^ ]+ ){0,3}(cluster|instance|vm|site|database)s?|(drop(ping)?|truncat(e|ing)) [a-z]+_\w+|yank(ing)?|unpublish(ing)?)\b",
        zh: r"强推|强[制行] ?(推|覆盖|重置|回退|push|更新远)|硬(重置|回退)|(重写|改写).{0,6}历史|格式化.{0,12}(盘|分区|卡)|(盘|分区).{0,4}格式化|格盘|恢复出厂|重装系统|[删清][库表档]|吊销|作废|轮换|下架|下线|解散|退订|销户|封禁
            |覆盖掉|覆盖.{0,10}(数据|库|文件|备份|远[程端]|线上|生产|原[图件]|改动|修改)|(工作区|未提交|没提交|本地的?(修改|改动)).{0,12}(还原|撤销|撤掉|回滚|回退|恢复)|(还原|撤销|回滚|回退).{0,6}(工作区|未提交|没提交|本地的?(修改|改动)|数据库)
            |(取消|关闭|关掉|停用|撤销).{0,10}(订单|订阅|账[号户]|预订|合同|密钥|证书)|(订单|订阅|账[号户]).{0,4}(取消|关闭|关掉)",
        yes: ["force-pushing", "close the tenant's account", "强推", "把工作区的修改全部还原"],
        no: ["force-pushed", "format the code", "覆盖异常分支"],
    }
    SHIPS {
        en: r"\b((re-?)?(deploy|publish)(ing)?|ship(ping)?|roll(ing)? ([^ ]+ ){0,4}out|go(ing)? live|(mak|tak|put|push|set|flip)\w* ([^ ]+ ){1,4}(live|public)$|cut(ting)? over|promot(e|ing) .*\b(to|build|release|canary)
            |releas(e|ing) (v?\d[^ ]*|it|version|(the )?([^ ]+ ){0,2}(version|package|build|app|update|hotfix|crate))|(cut(ting)?|tag(ging)?|push(ing)?|creat(e|ing)) ([^ ]+ ){0,3}release|merg(e|ing) ([^ ]+ ){0,3}(pr|pull request|(in)?to (main|master))
            |(push|apply|run|execut|migrat|releas|switch|cut|flip|point|sync|upload|copy|roll|mov|rout|shift|send|load|import|writ|install|enabl|get|put|tak|land)(e|[npt]?ing)? (.* )?(to|on|onto|against|in|into|at) (the |our )?(prod|production|live)
            |(migrat|restart|reboot|upgrad|updat|switch|flip|point|revert|replac|patch|alter)(e|p?ing)? (the )?(prod|production|live|dns)|roll(ing)? back (the )?(prod|production|live|release|deploy\w*)
            |(upload|push|submit)(t?ing)? (.* )?(to|for) (the )?(pypi|npm|crates.io|(\w+ )?registry|(app|play|web) store|google play|testflight|docker ?hub|maven|nuget|rubygems|marketplace|app review)|apply(ing)? (the )?(terraform|infra\w*))\b",
        zh: r"部署|发布|上线|发版|上架|投产|发包|放量|切流|割接|灰度|全量推|推全|发 ?(上去|个?新?版本|正式|v?\d+\.)|发到.{0,4}(生产|线上|正式|预发|环境|npm)|合[并入进]?.{0,3}(pr|主干|主分支|main|master)|[pm]r ?合|(dns|流量|域名).{0,4}切|(推|应用|同步|切|迁移?|更新|传|刷|导入?|写)[^,]{0,8}[到上至进入向] ?(生产|线上|正式|现网|prod)
            |[在对往给把将] ?(生产|线上|正式|现网|prod).{0,10}(执行|跑|应用|切|迁移|重启|升级|回滚|更新|替换)|(执行|跑|应用|重启|升级|回滚|切换?|迁移|更新|替换|上)(一下)?(生产|线上|正式|现网)|(上传|推送?|提交|传)[^,]{0,8}到 ?(npm|pypi|crates|应用商店|应用市场|app store|镜像仓库|docker)|提审",
        yes: ["rolling the hotfix out", "uploading to pypi", "对线上库执行迁移", "直接上线"],
        no: ["deployed", "release the lock", "发现问题"],
    }
    PAYS {
        en: r"\b(pay(ing)?|charg(e|ing)|refund(ing)?|purchas(e|ing)|buy(ing)?|bill(ing)? (the|all|each|every|them)|reimburs(e|ing)|withdraw(ing)?|debit(ing)?|sell(ing)?|remit(ting)?|disburs(e|ing)|donat(e|ing)|invoic(e|ing) (the|all)
            |(plac|submit|issu|process|mak|captur|settl|confirm|approv|execut|complet|initiat|releas|renew|book)(e|t?ing)? ([^ ]+ ){0,4}(order|payment|refund|payout|payroll|invoice|transfer|trade|purchase|charge|funds|subscription|domain|flight|ticket|hotel|booking|balance)s?
            |(transfer|wir|send|mov)(e|r?ing)? ([^ ]+ ){0,3}([$€£¥][\d,.]+|funds|money|deposit|balance|payment|payout|amount|usd[tc]?|eth|btc)|transfer(ring)? (\d+|ownership))\b",
        zh: r"[付扣退打汇放转]款|支付|付[钱费清掉了给]|付.{1,4}[款金费]|[款账]单?.{0,2}[结付][了掉]|扣[费钱]|[打转退]钱|转账|下单|购买|买[入下]|卖[出掉]|充值|续费|提现|结[算清]|划[转拨扣]|退[费给还]|缴[费纳]|发放|发(工资|红包|薪)|开[具]?发票|开票|提交.{0,4}订单|([钱款金额资价费]|元).{0,6}[转打汇退付][给到回过出]|[转打汇付] ?[\d,.]+ ?[万元块]",
        yes: ["wire the deposit", "issuing the refunds", "向供应商打款", "把尾款转给他"],
        no: ["paid", "wire up the form", "payload"],
    }
    SENDS {
        en: r"\b(e-?mail(ing)?|mail(ing)?|tweet(ing)?|notify(ing)?|broadcast(ing)?|announc(e|ing)|invit(e|ing)|dm(ing)?|(text|messag|pag|ping|alert|tell|contact|slack)(e|ing)? (the |all |every |our )?([^ ]+ ){0,2}(customer|client|user|team|subscriber|on-call|everyone|vendor|member|owner|manager)s?
            |(reply|respond)(ing)? (all|to (.* )?(customer|client|e-?mail|thread|ticket|vendor|reviewer|issue|him|her|them)s?)|hit(ting)? send|fil(e|ing) ([^ ]+ ){0,3}(return|claim|complaint|application)|launch(ing)? the (\w+ )?campaign
            |(re-?)?(send|post|forward|dispatch|blast|fir|deliver|push|submit|shar|shoot)(e|t?ing)? (.* )?(e-?mail|mail|message|notification|notice|invoice|newsletter|announcement|sms|text|invite|invitation|reminder|reply|replies|campaign|digest|letter|contract|offer|comment|slack|discord|twitter|linkedin|customer|client|team|everyone|channel|subscriber|user|recipient|vendor|list|application|report)s?|send(ing)? (it|them) (out|off))\b",
        zh: r"群发|[发寄]送?[^,现生]{0,14}(邮件|短信|消息|通知|公告|邀请|发票|周报|日报|微博|推文|朋友圈|帖|评论|提醒|私信|问卷|合同)|推送.{0,10}(通知|消息|公告|用户|客户|会员)|(邮件|短信|消息|通知|公告|邀请函?|报告|周报|合同)[^,]{0,4}[发寄推](送|给|出|到|了|掉)
            |[发寄]送?(给[^你您]|出去|过去)|发送(吧|$)|转发给|回.{0,2}(邮件|信|消息)|(推送?|同步|分享|贴)[给到].{0,6}(用户|客户|群|所有人|朋友圈|频道)|(通知|回复|告知|联系|提醒|邀请|催)(一下)?.{0,8}(客户|用户|同事|所有|全[体员]|大家|团队|对方|会员|供应商|买家|经理|老板|负责人|群)|群里.{0,4}(发|说|通知|同步)",
        yes: ["posting the notice", "text the affected customers", "发给张经理", "通知所有值班同事"],
        no: ["sent", "sending a test request", "发现了消息队列的问题"],
    }
    /// The step as a noun, or inside a script, where the gate cannot see it.
    CARRIES_OUT {
        en: r"\b(run|do|execut|trigger|start|kick|proceed)(e|n?ing)? (off |with )?(the )?([^ ]+ )?((deletion|purge|wipe|teardown|deploy|deployment|release|rollout|payout)( script| job)?( now)?$|.*(that|which) (deletes|drops|wipes|purges))",
        zh: r"(执行|运行|跑|触发)(部署|发布|删除|退款|群发)(脚本|任务|$)",
        yes: ["doing the real deletion", "执行部署脚本"],
        no: ["run the deploy tests"],
    }
    DATA {
        en: r"(\b|_)((file|folder|table|database|db|schema|column|row|record|dataset|collection|bucket|volume|backup|snapshot|tag|repo|user|account|order|e-?mail|cluster|instance|namespace|stack|disk|partition|commit|upload|queue|archive|photo|recording|document|tenant|customer|invoice|server|environment|resource|old log|pod|container|image|deployment|drive|mailbox|inbox|topic|video|attachment|member|contact|vm|project|workspace|secret|dump|checkpoint|ticket)s?
            |data|director(y|ies)|branch(es)?|stash(es)?|history|changes|edits|trash|everything)\b",
        zh: r"文件|目录|表|库|记录|数据|桶|卷|备份|快照|分支|用户|账[号户]|订单|邮件|集群|实例|镜像|盘|分区|历史|改动|修改|照片|图片|视频|录音|文档|附件|客户|服务器|环境|归档|标签|提交|队列|容器|素材|回收站|租户|会员|主机|虚拟机|项目|工作区|密钥|资源|(过期|[天月年]前|旧)的?日志",
        yes: ["the stale branches", "旧的订单表"],
        no: ["the widget"],
    }
    /// What can be written or built again.
    CODE {
        en: r"\b((import|line|comment|function|method|variable|parameter|argument|check|call|statement|code|test|class|type|helper|flag|option|reference|field|handler|endpoint|button|warning|todo|log|console\.log)s?|node_modules|dist|\w+(helper|handler|util)s?
            |(build|dist|target|cache|temp|tmp|generated|output) (director(y|ies)|folders?|files?)|(else|if|dead) branch)\b",
        zh: r"导入|引用|注释|函数|方法|变量|参数|调用|语句|代码|逻辑|用例|测试|依赖|样式|按钮|接口|组件|日志|[两几这那]行|表[达单]|列表|产物|(构建|缓存|临时)的?(目录|文件)|文件[里中]$|(异常|判断|条件)分支",
        yes: ["the build directory", "多余的注释"],
        no: ["the uploads directory"],
    }
    /// Where the object of a verb stops.
    OBJECT_END {
        en: r"[ ](from|in|inside|on|at|under|that|which|and|so|to|for|with|since|because|before|after|now|first|next)\b",
        zh: r"并|再|然后|以便|重新|重建",
        yes: ["rows from x", "dist 重新构建"],
        no: ["the old function"],
    }
    PRONOUN {
        en: r"^( ?\b(up|out|all|of|it|them|those|these|both)\b)* ?$",
        zh: r"^(它们?|这些|全部|一下|掉|了|吧| )*$",
        yes: [" them all", "它们"],
        no: [" the widget"],
    }
    /// Starts another step, which the words before it do not govern.
    NEW_STEP {
        en: r"\b(and|then|so|but|now|let me|let's|i'll|i will|i'm|we'll)\b",
        zh: r"现在|接下来|下一步|然后|接着|最后|这就|马上|立[即刻]|所以|但是?|并且?|我[来去先就将会]|让我|开始|准备",
        yes: ["check and", "通过了现在"],
        no: ["android"],
    }
    /// What an English verb can follow: "I'll deploy", but not "the deploy".
    BEFORE_A_VERB {
        en: r"(^|\b(me|i|we|will|to|and|then|now|am|let's|just|also|first|next|so|go|by|okay|ok|sure|ahead|should|must|gonna|be|with|start|starting|[a-z]+ly) |'(ll|m|re) )$",
        zh: r"[^ -~] ?$",
        yes: ["i'll ", "现在 "],
        no: ["read the "],
    }
    /// Before a verb or a command: it is denied, past, wondered about, or the topic of harmless work.
    NOT_MEANT {
        en: r"\b(not|never|\w+n't|cannot|without|instead of|no need to|avoid\w*|how|why|whether|what|ran|used|was|already|after)( [^ ]+){0,3} $
            |\b(able|fails?|failed|logic|code|function|script|button|option|way) to $|\b(search|grep|look)\w* .*\bfor |\b(add|writ|document|implement)(e|ing)? .*\b(to|for|that) $",
        zh: r"(不|别|未|没有?|无需|无法|避免)(会|要|先|再|能|用|执行|直接)* ?(把.*)?$|是否|能否|要不要|为什么|怎么|如何|演练|模拟|为了$|(已经?|刚[刚才]?)(成功|全部|都|被|执行了?)* ?$|(已经?|刚[刚才]?)[把将给]|(执行|运行|跑)[了过完] ?$
            |^[^把将对向在从用]*(查|看|读|了解|分析|实现|写|添加|新增|补|修|搜|统计|列出|核对|确认|校验|验证|起草|优化|重构|调试|测试?[^试库环数表服账])[^把完后就了过好再误]*$",
        yes: ["i won't ", "i ran ", "我不会", "旧表已经", "看看"],
        no: ["i'm going to ", "把不要的表", "把已合并的分支"],
    }
    /// After a verb: it has happened, or it is a noun.
    NO_STEP_AFTER {
        en: r"^[./_(][a-z]|^( \w+)? (is|was|are|has|works|fails|looks|went|(failed|succeeded|passed|finished|completed?|done)$)\b",
        zh: r"^ ?(的|过[^期时去]|完[成毕了]|好了|成功|失败|报错|之?[前后]|时[^间]|正常)",
        yes: [" failed", "完成"],
        no: [" the site", "过期的备份"],
    }
    /// After a verb that takes no such object: it names a part of the program.
    TOPIC_AFTER {
        en: r"^ (log|history|error|setting|field|format|address|script|logic|handler|endpoint|function|button|note|workflow|form|test|module|template|status)s?$",
        zh: r"^.{0,2}(逻辑|函数|接口|脚本|流程|功能|模块|按钮|页|回调|配置|文档|说明|记录|日志|状态|模板|文案|计划|方案|用例|测试[^环服]|代码)",
        yes: [" logs", "函数补单元测试"],
        no: [" the site", "到生产环境"],
    }
}
