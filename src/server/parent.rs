//! Notices that the client is gone, though some other process keeps standard input open.

/// Never ends for a process that cannot be seen at this call, as from inside a container.
#[cfg(unix)]
pub fn ended(process: Option<u32>) -> impl Future<Output = ()> {
    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    let is_alive = |pid: &Pid| test_kill_process(*pid) != Err(Errno::SRCH);
    let pid = process.and_then(|it| Pid::from_raw(it.try_into().ok()?)).filter(is_alive);
    async move {
        let Some(pid) = pid else { return std::future::pending().await };
        while is_alive(&pid) {
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
    }
}

#[cfg(not(unix))]
pub async fn ended(_: Option<u32>) {
    std::future::pending().await
}
