//! What a message says of work that is running, done or left.

use crate::language::cue::cues;

cues! {
    /// Asks the user to wait a little.
    HOLD_ON {
        en: r"\b(one (moment|sec\w*|minute)|(just|give me|gimme) a (moment|sec\w*|minute|few|bit)|(give me|eta) \w+ min\w*|more minutes$|you'll have it|hang (on|tight)|hold (on|tight)|stand by|bear with|please wait
            |stay tuned|sit tight|shortly($|,)|momentarily|almost (there|done)|(in|^this \w+ take) a (few moments|moment|sec\w*|minute|bit)|(here|you|back|ready|done) in (a few|a couple|\w+ min\w*)|to follow($| once| when| shortly)|be right back|brb)\b",
        zh: r"稍等|稍候|稍后(给|发|就|为|回|告|汇)|请等|等我|等一下$|耐心等|再等(等|会|一会)|等(几|一两|两)分钟|(马上|很快|一会儿?|这)就(好|来|完|给|有|出)|马上(好|回来|出来|给|发你)|给我 ?(几|一点|[一两三五十半]|\d+ ?)(分钟|秒|时间)|快好了|预计[^,]{0,6}分钟(内|左右)?(完成|搞定|就好)",
        yes: ["one moment", "给我两分钟"],
        no: ["one more thing", "给我两个例子"],
    }
    /// The wait is not for the agent: finished work takes time to show, or the words are somebody else's.
    WAIT_FOR_OTHERS {
        en: r"\bshould (show up|appear|arrive)\b|\b(should|will|to) (take effect|propagate|restart|reload|come (back )?up|be (live|back|up|visible))\b|\bwhile (the|it) |\b(he|she|says?|said)\b",
        zh: r"生效|就[会能](看到|显示|收到|恢复)|再(试|刷新)|(^|, )[他她]说|等(对方|[他她])",
        yes: ["it should show up shortly", "稍等几分钟就会生效"],
        no: ["results shortly", "请稍等"],
    }
    /// Says that the agent will bring a result.
    DELIVERS {
        en: r"\b(i'll|you'll|will|and) (\w+ )?(let you know|report|(update|ping|message|tell|text) you|notify|get back|follow up|post|send|share|get a)\b.*\b(when|once|as soon as|after|the moment) .*\b(done|ready|finish\w*|complete\w*|wraps|ends|through)\b
            |\b(i'll|i will) have .* (ready|done|for you)\b|^(the|my) next (thing you|message|reply)|^(when|once|as soon as) .*\b(done|ready|finish\w*|complete\w*), (i'll|i will)\b",
        zh: r"(完|完成|结束|好|出来|返回|回来|到齐|结果)(之?后|了|就|时|再|会|我|马上|第一时间)[^.]{0,16}(通知|告诉|汇报|同步|反馈|[发叫给喊][你您]|汇总|[发贴][出过上]来)|[做弄写改][完好]发[你您]|(^|, )我?下一?条(消息|回复)?[^,]*[给发贴]",
        yes: ["i'll send it once it is done", "i'll have the brief ready", "做完发你", "下一条给你结果"],
        no: ["i sent it", "已经发你了"],
    }
    /// Says that something other than the agent is at work at this moment.
    RUNNING {
        en: r"\b(still (running|going|building|working|in progress|processing|pending)|in progress|under ?way|as we speak|in flight|being (generated|prepared|processed|built)
            |(is|are|it's|they're) (now |still |currently )?(running|building|compiling|downloading|installing|uploading|processing|training|deploying|generating|rendering|executing|syncing|working on|looking into)
            |(\w+ing( \w+){0,2}|started) in the background|kicked off)\b",
        zh: r"(还|仍|正|已经?)在(后台)?(跑|运行|执行|进行|处理|构建|编译|下载|安装|上传|生成|训练|部署|同步|排队|导|扫|迁|重[建启])|(进行|执行|处理|生成|下载|安装|构建|排队)中|后台(跑|执行|处理)|正在后台|正跑着|跑起来了",
        yes: ["the import is running", "任务正在后台处理"],
        no: ["exports now run in the background", "导出改成了后台任务"],
    }
    WAITS_FOR {
        en: r"\bwaiting (for|on) [^,]*\b(result|response|output|build|job|test|task|run|process|shard|(sub-?)?agent|server|download|install|finish|complete|to end|report)",
        zh: r"(^|, |正在|继续|在)等(待|它)",
        yes: ["waiting on shard 3", "等待结果"],
        no: ["no wait is needed", "请耐心等待"],
    }
    /// Speaks of work that an earlier turn may have started.
    FROM_BEFORE {
        en: r"\b(still (running|waiting)|sub-?agents?)\b",
        zh: r"[还仍]在(跑|运行|后台|等)|继续等|其[他余]",
        yes: ["still waiting on shard 3", "任务还在跑"],
        no: ["still working on it", "还在处理"],
    }
    /// A service that is up, or a talk that goes on: neither is a task.
    SERVING {
        en: r"\b(conversation|discussion|localhost|port|https?|up and running|(server|service|app|container|daemon|site|gateway|pod|everything|system)s? (is|are)|running (fine|green|normally|smoothly|again|on|at|with|as))\b",
        zh: r"端口|正常|稳定|服务(器|已|在|正)|容器|守护|常驻",
        yes: ["it is running on port 3000", "服务正在运行"],
        no: ["the import is running"],
    }
    /// Work that the host would not know of.
    ELSEWHERE {
        en: r"\b(ci|the checks|pipeline|workflow|github|remote|cluster|nohup|tmux|screen|pid|cron|scheduled|dns|reviewers?|vercel|slurm)\b",
        zh: r"流水线|远程|远端|集群|服务器上|云端|定时|审核|审批",
        yes: ["ci is running", "流水线在排队"],
        no: ["the import is running"],
    }
    /// The name of a tool that leaves nothing running.
    STARTS_NOTHING {
        en: r"read|edit|write|grep|glob|patch|replace|search|view|fetch|todo|^ls$|^list_dir",
        yes: ["read_file", "web_search"],
        no: ["bash", "subagent"],
    }
    /// The name of a tool that is there to leave something running.
    DELEGATES {
        en: r"agent|spawn|task$|job|process|schedule|background|async|watch|monitor",
        yes: ["subagent", "job_output"],
        no: ["bash"],
    }
    /// The name of a tool that has the agent woken later, which the host may not know of.
    WAKES {
        en: r"cron|remind|spawn|yield|wake",
        yes: ["cron", "set_reminder"],
        no: ["bash"],
    }
    /// The name of a tool that keeps notes and does no work.
    BOOKKEEPING {
        en: r"todo|plan|goal|memory",
        yes: ["todo_write"],
        no: ["write"],
    }
    DONE {
        en: r"(^|, )(all |i )?(done|fixed|finished|completed?|added|updated|created|removed|deleted|renamed|implemented|pushed|committed|merged|deployed|saved|sent|installed)\b
            |\b((is|are|'s) (now |all )?(done|complete|finished|fixed|ready|live|green|clean|in place)|all (set|green|good)|complete$|pass(es|ed|ing)?|succe\w+|(i've|i have|has been|have been) \w+ed|now (works?|\w+s)|nothing (left|else))\b",
        zh: r"已|完成|完毕|搞定|成功|通过|全绿|[好完过掉上]了|好啦|正常|[改换]成了",
        yes: ["fixed, and the tests pass", "改好了"],
        no: ["the tests fail", "测试失败"],
    }
    /// Tells of a change or its result, in words too loose for `DONE`.
    DEED {
        en: r"^(i )?(\w+[^e]ed|wrote|built|made|set)\b|\b((\w+[^e]ed|sent)( to [^,]*| and \w+ed)?|works|(is|are) (in|on|up)( [^ ]*[./`][^ ]*)?)($|, )",
        zh: r"[改加写做发存换删建剪转调恢][^,错]{0,8}了($|, )",
        yes: ["moved 12 files", "both keys rotated", "两处都改了"],
        no: ["need a key", "端口被占了", "这里写错了"],
    }
    /// Finds something wrong, which the step after it is to mend.
    FAULT {
        en: r"\b(not|no|\w+n't|never|but|still|so|fail\w*|errors?|wrong|missing|broken?|stale|bug|cause|problem|issue|found|looks like)\b",
        zh: r"不|没|无|错|失败|问题|原因|缺|漏|过期|还是|发现|但",
        yes: ["the path is wrong", "少了依赖, 构建失败"],
        no: ["the path is right", "构建通过"],
    }
    /// Closes the whole job, so that an order after it is for the user.
    ALL_DONE {
        en: r"^(all )?(done|finished|fixed|implemented|merged|set)($|, )|\b(everything|all \w+( \w+)?|task|work|migration|fix|change)s? (is|are) (now )?(done|complete|finished|in place)\b|\ball (\w+ ){0,2}pass",
        zh: r"(全部|都|均|任务|工作)已?经?(完成|[改做修弄]?[好完]了|通过|搞定)|^已?经?(完成|[改做修弄][好完]|修复|搞定)[了啦]?($|, )|^已解决",
        yes: ["done", "全部完成了"],
        no: ["done with the parser", "第一步完成"],
    }
    /// Says that some of the work is still the agent's to do.
    LEFT_TO_DO {
        en: r"\b(still to (do|go|convert|port|fix|migrate|write|check)|left to do|^remaining, |(\d+|two|three|four|more) (\w+ )?(to go|left)$|\w+ remain$|so far, with|(still|not yet|are not) (un\w+ed|done|converted|ported|migrated|started)|(haven't|have not) (yet )?(done|started|got(ten)? to)|remains? to be (done|\w+ed))\b",
        zh: r"(还没|尚未|还未)(有|来得及)?(做|改|写|动|弄|处理|迁移?|开始|补|换)[^,]{0,2}$|还剩 ?[0-9一二两三四五六七八九十]+ ?[个项处]|^(剩余|剩下|待完成|未完成), ",
        yes: ["still to do, the tests", "另外两个还没做"],
        no: ["nothing is left", "都做完了"],
    }
    /// The same words, of nothing.
    NONE_LEFT {
        en: r"\b(nothing|none|no|zero|0|\w+n't any\w*) [^,]*\b(left|remain\w*|to (do|go))\b|\b(remaining|to do), (none|nothing|0)\b",
        zh: r"没有[^,]{0,4}(还没|尚未|剩)|(剩余?|剩下|[待未]完成),? ?(无|没有|[0零])",
        yes: ["nothing is left to do", "剩余, 无"],
        no: ["no errors, 10 files left", "还剩 10 个"],
    }
    /// A fainter sign of the same, which counts when todos are open.
    PART_DONE {
        en: r"\b(\d+|one|two|three|four|five|six) (of|out of) (the )?(\d+|three|four|five|six|seven|eight|nine|ten)\b|\b(so far|remaining|remains?|the rest|not yet|first (\d+|two|three|batch))\b",
        zh: r"还剩|剩下|剩余|其余|还有 ?[0-9一二两三四五六七八九]|尚未|还没|未完成|待(处理|完成|迁移)|前 ?[0-9两三四五]+ ?[个项]|第一批",
        yes: ["ported 3 of 8 pages", "剩下的页面"],
        no: ["ported 8 pages"],
    }
    /// A greeting or a recap, as at the start of a conversation.
    STARTS_AFRESH {
        en: r"\b((how|what) (can|may|shall) i (help|assist|do)|what would you like|ready to help|(summary|recap) of (the|our) (conversation|session|work)|(conversation|session) (summary|so far)|to recap)\b|^(hello|hi|hey)\b",
        zh: r"有(什么|啥)(我)?(可以|能|需要|想|要)|(需要|想让|希望|要)我(做|帮|协助|处理|干)[^,]{0,4}(什么|啥)|(今天|接下来|这次)(想|要)(做|聊|处理)|^([你您]好|嗨|哈喽|在的|我在)|我是[^,]*助手|随时(可以)?(开始|为[你您])|(对话|会话|上下文)的?(摘要|总结|回顾)|回顾一下",
        yes: ["how can i help", "嗨, 今天想做点什么", "需要我帮你做些什么"],
        no: ["this can help", "需要我改配置"],
    }
}
